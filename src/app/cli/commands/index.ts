import * as agents from './agents.ts';
import * as approve from './approve.ts';
import * as audit from './audit.ts';
import * as check from './check.ts';
import * as decisions from './decisions.ts';
import * as engine from './engine.ts';
import * as exportPlan from './export.ts';
import * as follow from './follow.ts';
import * as groups from './groups.ts';
import * as history from './history.ts';
import * as init from './init.ts';
import * as read from './read.ts';
import * as reject from './reject.ts';
import * as report from './report.ts';
import * as run from './run.ts';
import * as sdd from './sdd.ts';
import * as series from './series.ts';
import * as ui from './ui.ts';
import * as undo from './undo.ts';
import * as upkeep from './upkeep.ts';
import * as verify from './verify.ts';

/** In the order of the help. Each imports what its actions need only when they run, so that every command starts quickly. */
export const COMMAND_GROUPS = [
  run,
  read,
  groups,
  approve,
  reject,
  decisions,
  follow,
  undo,
  history,
  report,
  ui,
  check,
  audit,
  agents,
  verify,
  sdd,
  series,
  exportPlan,
  init,
  upkeep,
  engine,
];
