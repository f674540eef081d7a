// Loaded into the engine through NODE_OPTIONS, so that the product needs no hooks for its tests.
// When fault.json in REMEDY_HOME names a step of the write path, the nth time that step comes is struck.
import fs from 'node:fs';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { workerData } from 'node:worker_threads';

const { openSync, writeFileSync, renameSync, unlinkSync, fsync } = fs;
const faultFile = path.join(process.env.REMEDY_HOME ?? '', 'fault.json');
const seen = new Map();
const stagedDescriptors = new Set();
const isStaged = (file) => /\.remedy-.*\.tmp$/.test(file);

function reach(step) {
  if (!fs.existsSync(faultFile)) return;
  let fault;
  try {
    fault = JSON.parse(fs.readFileSync(faultFile, 'utf8'));
  } catch {
    return;
  }
  if (fault.step !== step) return;
  seen.set(fault.id, (seen.get(fault.id) ?? 0) + 1);
  if (seen.get(fault.id) < fault.nth) return;
  try {
    // Renaming claims it, should the test be withdrawing it just now.
    if (!fault.lasting) renameSync(faultFile, `${faultFile}.${fault.id}`);
  } catch {
    return;
  }
  // This blocks the thread, as planning a million fixes does.
  while (fault.blockUntil && !fs.existsSync(fault.blockUntil))
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  if (fault.save) writeFileSync(fault.save.byRename ? `${fault.save.file}~` : fault.save.file, fault.save.text);
  if (fault.save?.byRename) renameSync(`${fault.save.file}~`, fault.save.file);
  if (fault.code) throw Object.assign(new Error(`${fault.code}: injected at ${step}`), { code: fault.code });
  for (const pid of fault.kill ?? []) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch {
      // It has ended by itself.
    }
  }
}

if (workerData?.home) {
  fs.openSync = (file, flags, mode) => {
    if (isStaged(file)) reach(flags === 'wx' ? 'stage' : 'verify');
    if (`${file}`.endsWith('.slow')) reach('read');
    const descriptor = openSync(file, flags, mode);
    stagedDescriptors[isStaged(file) && flags === 'wx' ? 'add' : 'delete'](descriptor);
    return descriptor;
  };
  fs.writeFileSync = (target, bytes, options) => {
    if (!stagedDescriptors.delete(target)) return writeFileSync(target, bytes, options);
    writeFileSync(target, bytes.subarray(0, bytes.length >> 1));
    reach('half-written');
    writeFileSync(target, bytes.subarray(bytes.length >> 1));
  };
  fs.fsync = (descriptor, callback) => {
    reach('flush');
    fsync(descriptor, callback);
  };
  fs.renameSync = (from, to) => {
    const step = isStaged(from) && (from.includes('-back-') ? 'restore' : 'rename');
    if (step) reach(step);
    renameSync(from, to);
    if (step) reach(`after-${step}`);
  };
  fs.unlinkSync = (file) => {
    if (isStaged(file)) reach('discard');
    unlinkSync(file);
  };
  const { exec } = DatabaseSync.prototype;
  DatabaseSync.prototype.exec = function (sql) {
    if (sql === 'COMMIT') reach('ledger');
    exec.call(this, sql);
    if (sql === 'COMMIT') reach('after-ledger');
  };
}
