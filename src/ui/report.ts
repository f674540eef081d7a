import fs from 'node:fs';
import { type Account, account } from '../api/account.js';
import type { Project } from '../api/project.js';

/** A campaign as one HTML file that holds no script and loads nothing. */
export async function htmlReport(project: Project, campaign?: string): Promise<string> {
  const built = new URL('../../page/', import.meta.url);
  const { renderReport }: { renderReport(account: Account, style: string): string } = await import(
    new URL('report.js', built).href
  );
  return renderReport(account(project, campaign), fs.readFileSync(new URL('report.css', built), 'utf8'));
}
