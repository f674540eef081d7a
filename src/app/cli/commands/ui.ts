import { type Command, InvalidArgumentError } from 'commander';
import { openSession } from '../session.ts';

function portNumber(value: string): number {
  if (!/^\d+$/.test(value) || Number(value) > 65_535) throw new InvalidArgumentError('It must be a port number.');
  return Number(value);
}

export function register(program: Command): void {
  program
    .command('ui')
    .description('serve the review page on this machine, and print its address')
    .option('--port <port>', 'the port to listen on (default: a free one)', portNumber)
    .action(async (flags: { port?: number }, command: Command) => {
      const [session, { serveReviewPage }] = await Promise.all([openSession(command), import('../../web/server.ts')]);
      // The browser is not started from here: other users could read the secret in its command line.
      const { url } = await serveReviewPage(session.project, flags);
      await session.print({ url }, () => url);
      console.error('Whoever has this address can decide as you. Ctrl-C stops the page, but not a landing.');
    });
}
