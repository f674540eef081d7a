import { type Command, Option } from 'commander';
import { GROUPINGS, type Grouping } from '../../../core/model/grouping.ts';
import { openReadingSession, repeatable } from '../session.ts';

export interface ShapeFlag {
  shape?: string[];
}

export const shapeOption = (): Option =>
  repeatable('--shape <id>', 'only fixes of this shape, as `groups` lists them (repeatable)');

export function register(program: Command): void {
  program
    .command('groups')
    .description("group a plan's fixes by the shape of the change, the odd ones first")
    .argument('[plan]', "the plan's token (default: those that wait in the latest campaign)")
    .addOption(new Option('--by <grouping>', 'what to group by').choices(GROUPINGS).default('shape'))
    .action(async (plan: string | undefined, { by }: { by: Grouping }, command: Command) => {
      const [session, { groups }, { status }, { groupsText }] = await Promise.all([
        openReadingSession(command),
        import('../../api/queries/groups.ts'),
        import('../../api/queries/status.ts'),
        import('../views/groups.ts'),
      ]);
      const tokens = plan ? [plan] : status(session.project).plans;
      const plans = tokens.map((token) => groups(session.project, token, by));
      await session.print(
        plans,
        () => plans.map((each) => groupsText(session, each)).join('\n\n') || 'No plan waits for a decision.',
      );
    });
}
