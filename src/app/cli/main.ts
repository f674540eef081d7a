#!/usr/bin/env node
// The `remedy` command. It loads nothing until it has checked the version, so that an older Node can say what is wrong.
if (Number.parseInt(process.versions.node, 10) < 26) {
  console.error(`remedy: Node 26 or later is needed, and this is ${process.version}.`);
  process.exit(1);
}
await import('./program.ts');

export {};
