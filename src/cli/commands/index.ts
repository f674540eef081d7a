import * as agents from './agents.js';
import * as approve from './approve.js';
import * as audit from './audit.js';
import * as check from './check.js';
import * as decisions from './decisions.js';
import * as engine from './engine.js';
import * as exportPlan from './export.js';
import * as follow from './follow.js';
import * as groups from './groups.js';
import * as history from './history.js';
import * as init from './init.js';
import * as read from './read.js';
import * as reject from './reject.js';
import * as report from './report.js';
import * as run from './run.js';
import * as sdd from './sdd.js';
import * as series from './series.js';
import * as ui from './ui.js';
import * as undo from './undo.js';
import * as upkeep from './upkeep.js';
import * as verify from './verify.js';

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
