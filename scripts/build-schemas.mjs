// Writes a JSON Schema for each file that people and other programs exchange with Remedy.
import fs from 'node:fs';

const SCHEMAS = {
  config: ['core/model/config', 'ConfigSchema'],
  finding: ['core/model/wire', 'FindingV1Schema'],
  remediation: ['core/model/wire', 'RemediationV1Schema'],
  decision: ['core/model/decision', 'DecisionV1Schema'],
  approval: ['core/model/decision', 'ApprovalV1Schema'],
  'agent-handoff': ['core/model/handoff', 'AgentHandoffV1Schema'],
  'simple-fix': ['findings/reports/formats/simple', 'SimpleFixSchema'],
};

export async function buildSchemas() {
  fs.mkdirSync('dist/schemas');
  for (const [name, [module, exported]] of Object.entries(SCHEMAS)) {
    const schema = (await import(`../src/${module}.ts`))[exported];
    // Draft 7 is the newest that every editor and validator reads.
    const json = schema.meta({ title: `Remedy ${name}` }).toJSONSchema({ target: 'draft-7', io: 'input' });
    fs.writeFileSync(`dist/schemas/${name}.json`, `${JSON.stringify(json, null, 2)}\n`);
  }
}
