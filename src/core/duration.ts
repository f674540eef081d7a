// Reads durations such as "90s" and "2w".

const UNITS = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

export const HOUR_MS = UNITS.h;
export const DURATION = /^([1-9]\d{0,3}) ?([smhdw])$/;

/** "90s", "5m", "2w". */
export function millisecondsOf(duration: string): number {
  const [, count, unit] = DURATION.exec(duration) ?? [];
  return Number(count) * UNITS[unit as keyof typeof UNITS];
}
