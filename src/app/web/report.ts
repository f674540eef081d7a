// Writes the HTML report of a campaign.
import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import { built } from '../../platform/process/installation.ts';
import type { Project } from '../api/project.ts';
import { type CampaignReport, campaignReport } from '../api/queries/report.ts';

/** A campaign as one HTML file that holds no script and loads nothing. */
export async function htmlReport(project: Project, campaign?: string): Promise<string> {
  const { renderReport }: { renderReport(campaignReport: CampaignReport, style: string): string } = await import(
    pathToFileURL(built('page/report.js')).href
  );
  return renderReport(campaignReport(project, campaign), fs.readFileSync(built('page/report.css'), 'utf8'));
}
