// The journal holds the old and new bytes of one write. It is durable before the first file changes.
import fs from 'node:fs';
import path from 'node:path';
import type { FileVersion } from '../../core/index.ts';
import type { Move } from '../../platform/files/converge.ts';
import { foldersAbove } from '../../platform/files/replace.ts';
import type { Ledger } from '../../platform/ledger/ledger.ts';

export interface Journal {
  digest: string;
  moves: Move[];
  /** Folders that the write makes, the deepest first. */
  newFolders: string[];
}

type StoredFile = [path: string, expected: FileVersion | null, target: FileVersion | null];

export type StoredJournal = { files: StoredFile[]; newFolders: string[] };

// Staging, committing and the gates follow each other on one journal.
let latest: Journal | undefined;

export function writeJournal({ blobs }: Ledger, root: string, moves: Move[]): Journal {
  const created = moves.filter(({ expected }) => !expected).map((move) => move.path);
  const newFolders = foldersAbove(created).filter((folder) => !fs.existsSync(path.join(root, folder)));
  const files = moves.map(
    ({ path, expected, target }): StoredFile => [path, blobs.putFile(expected), blobs.putFile(target)],
  );
  latest = { digest: blobs.putJson({ files, newFolders } satisfies StoredJournal), moves, newFolders };
  return latest;
}

export function readJournal({ blobs }: Ledger, digest: string): Journal {
  if (latest?.digest === digest) return latest;
  const { files, newFolders } = blobs.getJson<StoredJournal>(digest);
  const moves = files.map(([path, from, to]) => ({ path, expected: blobs.getFile(from), target: blobs.getFile(to) }));
  latest = { digest, moves, newFolders };
  return latest;
}

/** The old and new file versions that a journal refers to. */
export const journalledDigests = ({ blobs }: Ledger, digest: string): (string | undefined)[] =>
  blobs.getJson<StoredJournal>(digest).files.flatMap(([, from, to]) => [from?.digest, to?.digest]);
