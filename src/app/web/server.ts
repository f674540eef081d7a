// The HTTP server of the review page.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import { InputError, LIMITS, messageOf, sha256 } from '../../core/index.ts';
import { answer } from '../../core/rpc.ts';
import { built } from '../../platform/process/installation.ts';
import type { Project } from '../api/project.ts';
import { groups } from '../api/queries/groups.ts';
import { status } from '../api/queries/status.ts';
import { proceduresOf } from './procedures.ts';

const LOOPBACK = '127.0.0.1';
const BYTES_PER_NUMBER = 9;
const FILES = {
  '': ['index.html', 'text/html'],
  'page.js': ['page.js', 'text/javascript'],
  'page.css': ['page.css', 'text/css'],
  'icon.svg': ['icon.svg', 'image/svg+xml'],
} as const;

const NONE = ["'none'"];
const SELF = ["'self'"];
const POLICY = {
  defaultSrc: NONE,
  scriptSrc: SELF,
  styleSrc: SELF,
  imgSrc: SELF,
  connectSrc: SELF,
  baseUri: NONE,
  formAction: NONE,
  frameAncestors: NONE,
  // With no policy allowed, the browser itself refuses to turn any string into markup.
  requireTrustedTypesFor: ["'script'"],
  trustedTypes: NONE,
};

export interface ReviewPage {
  /** Whoever has this address can read the campaigns and decide as you. */
  url: string;
  close(): Promise<void>;
}

const isSame = (a: string, b: string): boolean => timingSafeEqual(Buffer.from(sha256(a)), Buffer.from(sha256(b)));

// The secret is in the path, not in a cookie: a browser sends a host's cookies to its other ports, whoever listens there.
function appOf(project: Project, secret: string, port: number): Hono {
  const hosts = [LOOPBACK, 'localhost'].map((host) => new URL(`http://${host}:${port}`).host);
  const procedures = proceduresOf(project);
  const app = new Hono();
  app.use(secureHeaders({ contentSecurityPolicy: POLICY, strictTransportSecurity: false, xFrameOptions: 'DENY' }));
  app.use(async (c, next) => {
    c.header('Cache-Control', 'no-store');
    const { host = '', origin } = c.req.header();
    const isOwnOrigin = origin === `http://${host}` || (origin === undefined && c.req.method === 'GET');
    if (hosts.includes(host) && isOwnOrigin && isSame(c.req.path.split('/')[1] ?? '', secret)) return next();
    return c.text('Open the address that `remedy ui` printed.', 403);
  });

  app.get('/:secret', (c) => c.redirect(`/${secret}/`));
  for (const [route, [file, type]] of Object.entries(FILES)) {
    const content = fs.readFileSync(built(`page/${file}`), 'utf8');
    app.get(`/:secret/${route}`, (c) => c.body(content, 200, { 'Content-Type': `${type}; charset=utf-8` }));
  }
  const onError = (c: Context): Response => c.json({ error: 'The request is too large' }, 413);
  const limit = bodyLimit({ maxSize: LIMITS.findings * BYTES_PER_NUMBER, onError });
  app.post('/:secret/api/:name', limit, async (c) => {
    const operation = c.req.param('name');
    if (!Object.hasOwn(procedures, operation)) return c.notFound();
    const input: unknown = await c.req.json().catch(() => undefined);
    if (input === undefined) return c.json({ error: 'The request is not JSON' }, 400);
    const reply = await answer(procedures, { operation, args: [input] });
    if ('result' in reply) return c.json(reply);
    return c.json(reply, reply.isBadInput ? 400 : 500);
  });

  return app;
}

/** Sorts the plan that waits into shapes while the person opens the address. The page shows any error when it asks. */
function prepare(project: Project): void {
  try {
    for (const token of status(project).plans.slice(0, 1)) groups(project, token);
  } catch {}
}

/** Serves the review page on loopback. With no port, a free one is taken. */
export async function serveReviewPage(project: Project, { port = 0 }: { port?: number } = {}): Promise<ReviewPage> {
  const server = createServer().listen(port, LOOPBACK);
  await once(server, 'listening').catch((error) => {
    throw new InputError(`Cannot listen on port ${port}: ${messageOf(error)}`);
  });
  const secret = randomBytes(24).toString('base64url');
  const taken = (server.address() as AddressInfo).port;
  server.on('request', getRequestListener(appOf(project, secret, taken).fetch, { overrideGlobalObjects: false }));
  setImmediate(() => prepare(project));
  return {
    url: `http://${LOOPBACK}:${taken}/${secret}/`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
