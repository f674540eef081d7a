// Reads and writes the part of the address that says which view is shown.
import { useEffect, useState } from 'preact/hooks';

export const TABS = ['review', 'findings', 'progress', 'overview'] as const;
export type Tab = (typeof TABS)[number];

export interface Route {
  campaign: string;
  tab?: Tab;
  /** A plan's name under review, an outcome under findings. */
  detail?: string;
}

export const linkTo = ({ campaign, tab, detail }: Route): string =>
  `#${new URLSearchParams({ campaign, ...(tab && { tab }), ...(detail && { detail }) })}`;

function current(): Route {
  const values = new URLSearchParams(location.hash.slice(1));
  const tab = TABS.find((each) => each === values.get('tab'));
  return { campaign: values.get('campaign') ?? '', tab, detail: values.get('detail') ?? undefined };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(current);
  useEffect(() => addEventListener('hashchange', () => setRoute(current())), []);
  return route;
}
