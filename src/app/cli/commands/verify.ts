import type { Command } from 'commander';
import { EXIT } from '../exit.ts';
import { openSession, repeatable } from '../session.ts';

export function register(program: Command): void {
  program
    .command('verify')
    .summary('test what a campaign claims, or that a name is gone')
    .description(
      'Asks the questions that could overturn a claim. It changes nothing, and exits 1 on a correction request.',
    )
    .argument('[campaign]')
    .addOption(repeatable('--absent <name>', 'claim that this name no longer occurs (repeatable)'))
    .addOption(repeatable('--path <path>', 'claim it only of this file, folder or glob (repeatable)'))
    .action(async (campaign: string | undefined, flags: { absent?: string[]; path?: string[] }, command: Command) => {
      const [session, { verify }, { verificationText }] = await Promise.all([
        openSession(command),
        import('../../api/queries/verify.ts'),
        import('../views/verification.ts'),
      ]);
      const verification = await verify(session.project, { campaign, absent: flags.absent, paths: flags.path });
      await session.print(verification, () => verificationText(verification));
      const fails = verification.claims.some(({ standing }) => standing === 'refuted' || standing === 'void');
      process.exitCode = fails ? EXIT.halted : EXIT.done;
    });
}
