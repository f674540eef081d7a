/** The ways to group a plan's fixes for review. */
export const GROUPINGS = ['shape', 'rule', 'folder'] as const;
export type Grouping = (typeof GROUPINGS)[number];
