// Parses the command line, runs the command, and turns an error into a message and an exit status.
import { Command, CommanderError } from 'commander';
import { codeOf, InputError, messageOf } from '../../core/index.ts';
import { installedBuild } from '../../platform/process/installation.ts';
import { declareCommands } from './commands.ts';
import { EXIT } from './exit.ts';
import { printable } from './terminal.ts';

const program = new Command('remedy')
  .description(
    'Lands the fixes that linters, scanners, reviewers and coding agents propose: exactly the bytes you approve.',
  )
  .version(installedBuild().version)
  .option('-C <dir>', 'act as if started in this folder')
  .option('--json', 'print the result as JSON')
  .configureHelp({ showGlobalOptions: true })
  .configureOutput({ outputError: (message, write) => write(printable(message)) })
  .addHelpText(
    'after',
    '\nExit status: 0 done; 1 halted, or something approved did not land; 2 bad input, or a refused decision;\n3 waiting for a person.',
  )
  .showHelpAfterError('Add --help to see what the command takes.')
  .exitOverride();

declareCommands(program);

process.stdout.on('error', (error) => {
  // `remedy list | head` is not a failure.
  if (codeOf(error) !== 'EPIPE') throw error;
});

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode && EXIT.badInput;
  } else {
    console.error(`remedy: ${printable(process.env.REMEDY_DEBUG ? String((error as Error).stack) : messageOf(error))}`);
    process.exitCode = error instanceof InputError ? EXIT.badInput : EXIT.halted;
  }
});
