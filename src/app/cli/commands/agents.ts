import type { Command } from 'commander';
import { openReadingSession, openSession } from '../session.ts';
import { printable } from '../terminal.ts';

export function register(program: Command): void {
  program
    .command('handoff')
    .summary('tell a coding agent where to start, what to read, where to edit and what to run')
    .description('Prints an AgentHandoffV1 for a file or folder. With no path, it prints an index of them.')
    .argument('[path]')
    .option('--caveats', 'add pending findings, analysed revisions and coverage, which legacy readers refuse')
    .action(async (path: string | undefined, options: { caveats?: boolean }, command: Command) => {
      const [session, api] = await Promise.all([openReadingSession(command), import('../../api/queries/handoff.ts')]);
      const { project } = session;
      const result = path === undefined ? api.handoffIndex(project, options) : api.handoff(project, path, options);
      await session.print(result, () => printable(JSON.stringify(result, null, 2)));
    });

  program
    .command('mcp')
    .description('serve the Model Context Protocol on standard input and output; no tool approves or rejects')
    .action(async (_flags: unknown, command: Command) => {
      const [session, { serveMcp }] = await Promise.all([openSession(command), import('../../mcp/server.ts')]);
      await serveMcp(session.project);
    });
}
