const FOREIGN = /(^|\/)(node_modules|vendor|third[_-]party|(__)?fixtures?(__)?|__snapshots__|testdata)\//;
const TESTS = /(^|\/)(tests?|__tests__)\//;

/** Whether a file is someone else's, or a test's. A README among tests is still documentation. */
export function isTestData(file: string): boolean {
  return FOREIGN.test(file) || (TESTS.test(file) && !/^docs?\/|\/readme\.\w+$/i.test(file));
}
