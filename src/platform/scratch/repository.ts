import fs from 'node:fs';
import path from 'node:path';
import { gitBytes, gitText } from '../git/git.ts';

const COPIED = ['HEAD', 'index', 'shallow', 'info/exclude'];

/** Gives the copy a git repository of its own that reads the checkout's objects, for tools that ask git. */
export function mirrorRepository(checkout: string, root: string): void {
  const questions = ['objects', ...COPIED].flatMap((name) => ['--git-path', name]);
  const answers = gitText(checkout, 'rev-parse', '--show-object-format', ...questions);
  const [format, objects, ...files] = answers?.split('\n') ?? [];
  if (!objects) return;
  gitBytes(root, ['-c', 'init.defaultRefFormat=files', 'init', '--quiet', '--template=', `--object-format=${format}`]);
  const put = (name: string, content: string | Buffer): void => {
    const file = path.join(root, '.git', name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
  };
  put('objects/info/alternates', `${path.resolve(checkout, objects)}\n`);
  put('packed-refs', gitBytes(checkout, ['for-each-ref', '--format=%(objectname) %(refname)']) ?? '');
  COPIED.forEach((name, index) => {
    const file = path.resolve(checkout, files[index] ?? '');
    if (fs.existsSync(file)) put(name, fs.readFileSync(file));
  });
}
