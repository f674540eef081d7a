import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { temporaryFolder } from './repo.ts';

/** Reports that real tools wrote about small sources, each with the files before and after the tool's own fixer. */
export function unpackCorpus() {
  const folder = temporaryFolder();
  execFileSync('tar', ['-xzf', path.join(import.meta.dirname, '../fixtures/corpus.tar.gz'), '-C', folder]);
  const casesIn = (kind) =>
    fs
      .readdirSync(path.join(folder, kind))
      .filter((name) => !name.startsWith('.'))
      .map((name) => {
        const at = (entry) => path.join(folder, kind, name, entry);
        const report = fs.readFileSync(at(fs.readdirSync(at('')).find((file) => file.startsWith('report.'))));
        return { name, report, before: at('before'), after: at('after') };
      });
  return { corpus: casesIn('corpus'), quirks: casesIn('quirks') };
}
