// A small spec-driven repository.

export const header = (tasks, name = 'code') => `// @file: ${name}\n// @consumers: N/A\n// @tasks: ${tasks}\n`;

export const ticketPath = (number, scope = 'shop') => `tasks/${scope}/cart/cart.task-0${number}.md`;

export const ticket = (number, { file, deps = 'None', status = '[x] DONE' }) => `# Task: TSK-0${number} — Build ${file}

<!--SECTION:META-->

## 1. Meta

- **Task-ID:** TSK-0${number}
- **Status:** ${status}
- **Module:** cart
- **Dependencies:** ${deps}
- **Spec References:**
  - [cart](../../../specs/shop/cart/cart.spec.md#contracts)
<!--/SECTION:META-->

## 2. Phases Overview

| ID  | Kind | Deps | Status |
| --- | ---- | ---- | ------ |
| P1  | impl | —    | [x]    |
| P2  | test | P1   | [x]    |

## 3. Phases

### P1 — impl

- **Target Files:**
  - \`src/${file}.mjs\`

### P2 — test

- **Target Files:**
  - \`src/__tests__/${file}.test.mjs\`

<!--SECTION:EXECUTION_LOG-->

## 7. Execution Log

### Round 1 — 2026-01-05, initial

- [x] \`2026-01-05T10:00:00Z\` DONE
<!--/SECTION:EXECUTION_LOG-->
`;

export const row = (number, status = '`[x]` DONE') =>
  `| [TSK-0${number}](cart/cart.task-0${number}.md) | Title | cart | None | ${status} | 0 |\n`;

export const tracker = (...rows) =>
  `# Tasks: shop\n\n## Tracker\n\n| Task-ID | Title | Module | Dependencies | Status | Reopens |\n| - | - | - | - | - | - |\n${rows.join('')}`;

export const index = (tasks, done) =>
  `# Tasks\n\n## Tracker Index\n\n| Scope | Type | Tracker | Tasks | Done |\n| - | - | - | - | - |\n\n| shop | product | [README](shop/README.md) | ${tasks} | ${done} |\n`;

export const CART_SPEC = `# Module: cart

Parent: [shop](../shop.spec.md)

## 2. Entity Inventory (Closed-World)

| Name | Type | Purpose |
| ---- | ---- | ------- |
| \`price\` | Function | One line's price |

## 4. Module Contracts (DbC)

- A price is a number.

## 7. Module Decision Log

### D-001 — Prices are cents
`;

/** It passes the check. TSK-02 depends on TSK-01. */
export function specTree() {
  const parts = [
    ['price', 'TSK-01', 'None'],
    ['total', 'TSK-02', 'TSK-01'],
    ['label', 'TSK-03', 'None'],
  ];
  const files = parts.flatMap(([file, owners, deps], at) => [
    [ticketPath(at + 1), ticket(at + 1, { file, deps })],
    [`src/${file}.mjs`, `${header(owners)}export const ${file} = () => 'wrong';\n`],
    [`src/__tests__/${file}.test.mjs`, `${header(owners)}import { ${file} } from '../${file}.mjs';\n`],
  ]);
  return {
    ...Object.fromEntries(files),
    'tasks/README.md': index(3, '3/3'),
    'tasks/shop/README.md': tracker(row(1), row(2), row(3)),
    'specs/README.md':
      '# Specs\n\n```mermaid\ngraph TD\n    shop\n```\n\n| Scope | Type | Spec |\n| - | - | - |\n| [`shop`](shop/shop.spec.md) | product | ✅ |\n',
    'specs/shop/shop.spec.md': '# Shop\n',
    'specs/shop/cart/cart.spec.md': CART_SPEC,
  };
}
