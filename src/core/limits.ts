// The limits past which input is refused. docs/formats.md and docs/scanning.md state them.
import { InputError } from './errors.ts';
import { grouped } from './strings.ts';

const MIB = 2 ** 20;

export const LIMITS = {
  reportBytes: 480 * MIB,
  fileBytes: 64 * MIB,
  findings: 2_000_000,
  nesting: 200,
  containers: 30_000_000,
  rounds: 20,
  scratchFiles: 1_000_000,
  scratchBytes: 8192 * MIB,
  anchorLength: 1024,
  anchorSearchBytes: 1_000_000,
} as const;

export const mebibytes = (bytes: number): string => `${Math.ceil(bytes / MIB)} MiB`;

export const tooManyFindings = (): Error => new InputError(`it holds more than ${grouped(LIMITS.findings)} findings`);
