// Native parsers recurse, so deep nesting ends their process. Here they get one of their own, behind a plain call.
import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { codeOf, SetupError } from '../../core/errors.ts';
import { readFrame, writeFrame } from './frames.ts';

export interface Call {
  module: string;
  name: string;
  inputs: string[];
}

export interface Reply<Value = unknown> {
  value?: Value;
  error?: string;
}

type Pipe = Record<'reading' | 'writing', number>;

const PROGRAM = fileURLToPath(new URL(`./apart-process${path.extname(import.meta.url)}`, import.meta.url));

/** The parent's ends of the pipes. The process ends when they close. */
let child: Pipe | undefined;

/** Node's own pipes to a child never block, so they cannot serve a synchronous call. */
function blockingPipes(): [Pipe, Pipe] {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'remedy-pipes-'));
  const open = (name: string): Pipe => {
    // Opening one end waits for the other, unless somebody holds both.
    const both = fs.openSync(`${folder}/${name}`, 'r+');
    const pipe = { reading: fs.openSync(`${folder}/${name}`, 'r'), writing: fs.openSync(`${folder}/${name}`, 'w') };
    fs.closeSync(both);
    return pipe;
  };
  try {
    execFileSync('mkfifo', ['calls', 'replies'], { cwd: folder });
    return [open('calls'), open('replies')];
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

function start(): Pipe {
  const [calls, replies] = blockingPipes();
  // Detached, so that Ctrl-C does not pass for a crash.
  spawn(process.execPath, [PROGRAM], { stdio: [calls.reading, replies.writing, 'ignore'], env: {}, detached: true })
    .on('error', () => {})
    .unref();
  for (const end of [calls.reading, replies.writing]) fs.closeSync(end);
  // A process that cannot start must not pass for one that every file defeats.
  if (!readFrame(replies.reading)) throw new SetupError('The process for the parsers does not start');
  return { reading: replies.reading, writing: calls.writing };
}

function ask<Value>(call: Call): Reply<Value> | undefined {
  child ??= start();
  try {
    writeFrame(child.writing, call);
  } catch (error) {
    if (codeOf(error) !== 'EPIPE') throw error;
  }
  const reply = readFrame<Reply<Value>>(child.reading);
  if (reply) return reply;
  for (const end of Object.values(child)) fs.closeSync(end);
  child = undefined;
  return undefined;
}

/** Calls a function that `module` exports, in the other process. Undefined where its inputs crash that process. */
export function apart<Inputs extends string[], Value>(
  module: string,
  { name }: (...inputs: Inputs) => Value,
  ...inputs: Inputs
): Value | undefined {
  // The first death may have had another cause, such as a kill while it was idle.
  const reply = ask<Value>({ module, name, inputs }) ?? ask<Value>({ module, name, inputs });
  if (reply?.error !== undefined) throw new Error(reply.error);
  return reply?.value;
}
