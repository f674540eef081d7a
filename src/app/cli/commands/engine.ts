import type { Command } from 'commander';
import { InputError, messageOf } from '../../../core/errors.ts';
import { EXIT } from '../exit.ts';
import { openReadingSession, openSession } from '../session.ts';
import { indent, paint, printable } from '../terminal.ts';
import { configOf, type RunFlags } from './run.ts';

export function register(program: Command): void {
  const worker = program.command('serve').summary('run the engine in the foreground');
  for (const option of program.commands.find((command) => command.name() === 'run')?.options ?? [])
    worker.addOption(option);
  worker
    .description(
      'Runs the engine in the foreground. With --repos and the other flags of a `run` on the same cluster, it shares that list.',
    )
    .option('--metrics <address>', 'serve Prometheus metrics on this port of loopback, or HOST:PORT')
    .action(async ({ metrics, ...flags }: RunFlags & { metrics?: string }, command: Command) => {
      if (metrics) process.env.REMEDY_METRICS = metrics;
      const [session, { serve }] = await Promise.all([openSession(command), import('../../api/commands/engine.ts')]);
      await serve(session.project, Object.keys(flags).length ? configOf(flags) : undefined).catch((error: unknown) => {
        console.error(`remedy: ${printable(messageOf(error))}`);
        process.exit(error instanceof InputError ? EXIT.badInput : EXIT.halted);
      });
      process.exit(EXIT.done);
    });

  program
    .command('stop')
    .description('stop the engine; its campaigns resume at the next command')
    .action(async (_flags: unknown, command: Command) => {
      const [session, { stop }] = await Promise.all([
        openReadingSession(command),
        import('../../api/commands/engine.ts'),
      ]);
      const stopped = await stop(session.project);
      await session.print({ stopped }, () => (stopped ? 'The engine has stopped.' : 'No engine was running.'));
    });

  program
    .command('doctor')
    .description('diagnose the set-up')
    .action(async (_flags: unknown, command: Command) => {
      const [session, { doctor }] = await Promise.all([openSession(command), import('../../api/commands/doctor.ts')]);
      const diagnoses = await doctor(session.project);
      const lines = diagnoses.map(({ name, ok, detail }) => {
        const mark = ok ? paint('green', 'ok  ') : paint('red', 'FAIL');
        return `${mark}  ${name.padEnd(10)}  ${indent(printable(detail), ' '.repeat(18)).trimStart()}`;
      });
      await session.print(diagnoses, () => lines.join('\n'));
      if (diagnoses.some(({ ok }) => !ok)) process.exitCode = EXIT.halted;
    });
}
