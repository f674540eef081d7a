// The HTML report: the page's parts, rendered once.
import { hash } from 'node:crypto';
import { renderToString } from 'preact-render-to-string';
import type { CampaignReport } from '../src/app/api/queries/report.ts';
import { counted, grouped, some } from '../src/core/strings.ts';
import { BurnDownChart } from './parts/burn-down.tsx';
import { Caveats } from './parts/caveats.tsx';
import { Claims } from './parts/claims.tsx';
import { Diff, Shape } from './parts/diff.tsx';
import { Culprit, Dependants, Landings } from './parts/landings.tsx';
import { OutcomeBar, OutcomeLabel, Outcomes, present, StateBadge } from './parts/outcomes.tsx';
import { visible, When } from './parts/text.tsx';
import { Timeline } from './parts/timeline.tsx';

const More = ({ count, command }: { count: number; command: string }) =>
  count > 0 ? (
    <p class="muted">
      {grouped(count)} more: <code>remedy {command}</code>
    </p>
  ) : null;

function Rules({ rules, standing: { outcomes } }: CampaignReport) {
  const columns = present(outcomes);
  return (
    <section>
      <h2>Outcomes by rule</h2>
      <div class="wide">
        <table>
          <thead>
            <tr>
              <th>Rule</th>
              <td />
              {columns.map((outcome) => (
                <th class="figure">{outcome}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rules.map((row) => (
              <tr>
                <td>{visible(row.rule)}</td>
                <td class="share">
                  <OutcomeBar outcomes={row.outcomes} whole={rules[0]?.findings} />
                </td>
                {columns.map((outcome) => (
                  <td class="figure">{row.outcomes[outcome] && grouped(row.outcomes[outcome])}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}

function Shapes({ shapes, shapeCount }: CampaignReport) {
  return (
    <section>
      <h2>The changes, by shape</h2>
      <div>
        {shapes.map(({ shape = [], rules, fixes, landed, samples }) => (
          <details class="entry">
            <summary>
              <Shape parts={shape} />
              <span class="muted">{visible(some(rules, 2))}</span>
              <b>
                {landed > 0 && landed < fixes && `${grouped(landed)} of `}
                {grouped(fixes)} {landed ? 'landed' : 'offered'}
              </b>
            </summary>
            {samples.map(({ files }) => (
              <Diff files={files} />
            ))}
          </details>
        ))}
      </div>
      {shapeCount > shapes.length && (
        <p class="muted">{counted(shapeCount - shapes.length, 'rarer shape')} left out.</p>
      )}
    </section>
  );
}

function Findings({ findings, standing: { campaign, outcomes } }: CampaignReport) {
  return (
    <section>
      <h2>Findings</h2>
      <div>
        {findings.map(({ outcome, rows }) => (
          <details class="entry">
            <summary>
              <OutcomeLabel outcome={outcome} count={outcomes[outcome]} />
            </summary>
            <table>
              <thead>
                <tr>
                  <th>Where</th>
                  <th>Rule</th>
                  <th>Message</th>
                </tr>
              </thead>
              <tbody>
                {rows.map(({ path, line, rule, message, reason }) => (
                  <tr>
                    <td>
                      {visible(path)}:{line}
                    </td>
                    <td>{visible(rule)}</td>
                    <td>
                      {visible(message)}
                      {reason && <p class="muted">{visible(reason.split('\n')[0] ?? '')}</p>}
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
            <More count={(outcomes[outcome] ?? 0) - rows.length} command={`list ${campaign} --outcome ${outcome}`} />
          </details>
        ))}
      </div>
    </section>
  );
}

function Report(campaignReport: CampaignReport) {
  const { repository, standing, culprits, dependants, landings, events } = campaignReport;
  const { campaign, state, startedAt, outcomes } = standing;
  return (
    <main class="single-column">
      <header>
        <h1>{visible(repository)}</h1>
        <span class="muted">
          Campaign {campaign}, started <When at={startedAt} />
        </span>
        <StateBadge state={state} />
      </header>
      <Outcomes outcomes={outcomes} />
      <Caveats summary={standing} />
      <BurnDownChart charts={campaignReport.burnDowns} />
      {campaignReport.rules.length > 0 && <Rules {...campaignReport} />}
      {campaignReport.shapes.length > 0 && <Shapes {...campaignReport} />}
      {culprits.length > 0 && (
        <section>
          <h2>Culprits</h2>
          {culprits.map((card) => (
            <Culprit card={card} />
          ))}
          <More
            count={(outcomes.vetoed ?? 0) - dependants - culprits.length}
            command={`list ${campaign} --outcome vetoed`}
          />
          <Dependants count={dependants} />
        </section>
      )}
      {campaignReport.verification && <Claims {...campaignReport.verification} />}
      {campaignReport.findings.length > 0 && <Findings {...campaignReport} />}
      {landings.length > 0 && (
        <section>
          <h2>Landings</h2>
          <Landings landings={landings} />
        </section>
      )}
      <section>
        <h2>
          Timeline <span class="muted">({Intl.DateTimeFormat().resolvedOptions().timeZone})</span>
        </h2>
        <Timeline events={events} />
      </section>
    </main>
  );
}

export function renderReport(campaignReport: CampaignReport, style: string): string {
  const policy = `default-src 'none'; style-src 'sha256-${hash('sha256', style, 'base64')}'`;
  const head = renderToString(
    <>
      <meta charset="utf-8" />
      <meta http-equiv="Content-Security-Policy" content={policy} />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <title>{`${visible(campaignReport.repository)}: campaign ${campaignReport.standing.campaign}`}</title>
    </>,
  );
  const body = renderToString(<Report {...campaignReport} />);
  return `<!doctype html>\n<html lang="en"><head>${head}<style>${style}</style></head><body>${body}</body></html>\n`;
}
