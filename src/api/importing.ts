import fs from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { InputError, messageOf } from '../contracts/errors.ts';
import { decodeText } from '../contracts/text.ts';
import { type ImportSummary, importDecisions } from './exchange.ts';
import type { Project } from './project.ts';

async function read<T>({ directory }: Project, file: string, parse: (text: string) => T): Promise<T> {
  try {
    const bytes = file === '-' ? await buffer(process.stdin) : fs.readFileSync(path.resolve(directory, file));
    return parse(decodeText(bytes));
  } catch (error) {
    throw new InputError(
      `Cannot read ${file}: ${error instanceof SyntaxError ? 'it is truncated or not JSON' : messageOf(error)}`,
    );
  }
}

export async function importFile(project: Project, file: string, signers?: string): Promise<ImportSummary> {
  const exported = await read(project, file, (text): unknown => JSON.parse(text));
  return importDecisions(project, exported, signers && (await read(project, signers, String)));
}
