import fs from 'node:fs';
import path from 'node:path';
import { type Command, Option } from 'commander';
import { InputError, messageOf } from '../../../core/errors.ts';
import { openReadingSession } from '../session.ts';
import { inline, toJson } from '../terminal.ts';

interface ReportFlags {
  format?: 'html' | 'sarif';
  output?: string;
}

export function register(program: Command): void {
  program
    .command('report')
    .description('write a campaign as one HTML file, or as SARIF for a code-scanning dashboard')
    .argument('[campaign]')
    .addOption(
      new Option('--format <format>', 'by default sarif for a .sarif or .json file, else html').choices([
        'html',
        'sarif',
      ]),
    )
    .option(
      '-o, --output <file>',
      'the file to write, or - for standard output (default: remedy-CAMPAIGN.html or .sarif)',
    )
    .action(async (id: string | undefined, flags: ReportFlags, command: Command) => {
      const session = await openReadingSession(command);
      const { project } = session;
      const campaign = project.campaign(id).id;
      const format = flags.format ?? (/\.(sarif|json)$/i.test(flags.output ?? '') ? 'sarif' : 'html');
      const content =
        format === 'sarif'
          ? `${toJson((await import('../../api/queries/sarif.ts')).sarif(project, campaign))}\n`
          : await (await import('../../web/report.ts')).htmlReport(project, campaign);
      if (flags.output === '-') return void process.stdout.write(content);
      const file = path.resolve(project.directory, flags.output ?? `remedy-${campaign}.${format}`);
      await fs.promises.writeFile(file, content).catch((error) => {
        throw new InputError(`Cannot write the report: ${messageOf(error)}`);
      });
      await session.print({ campaign, format, file }, () => inline(file));
    });
}
