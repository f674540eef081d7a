import fs from 'node:fs';
import http from 'node:http';
import { createRequire } from 'node:module';
import { text } from 'node:stream/consumers';
import Ajv from 'ajv';
import { onTestFinished } from 'vitest';

const file = createRequire(import.meta.url).resolve('@octokit/openapi/generated/api.github.com.json');
// The description says `nullable` in places where a validator wants a type beside it.
const description = JSON.parse(fs.readFileSync(file, 'utf8'), (_, value) =>
  value?.nullable === true && !value.type ? { anyOf: [{ ...value, nullable: undefined }, { type: 'null' }] } : value,
);
const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false }).addSchema(description, 'github');

const resolved = (node) =>
  node?.$ref
    ? node.$ref
        .split('/')
        .slice(1)
        .reduce((at, key) => at[key], description)
    : node;

function faultsOf(value, schema) {
  const validate = ajv.compile(JSON.parse(JSON.stringify(schema).replaceAll('"#/', '"github#/')));
  return validate(value) ? [] : [ajv.errorsText(validate.errors)];
}

/** Fills in what GitHub always sends and a test does not care about. It refuses a member that GitHub does not have. */
function completed(value, written) {
  const schema = resolved(written);
  const choices = schema.oneOf ?? schema.anyOf;
  if (value === null || schema.allOf) return value ?? null;
  if (choices) return value === undefined ? completed(value, choices[0]) : value;
  if (value === undefined && schema.nullable) return null;
  if (schema.type === 'array') return (value ?? []).map((item) => completed(item, schema.items));
  if (!schema.properties)
    return value ?? schema.enum?.[0] ?? { string: '', boolean: false, object: {} }[schema.type] ?? 1;
  const names = [...new Set([...(schema.required ?? []), ...Object.keys(value ?? {})])];
  return Object.fromEntries(
    names.map((name) => {
      if (!schema.properties[name]) throw new Error(`GitHub sends no ${name}`);
      return [name, completed(value?.[name], schema.properties[name])];
    }),
  );
}

const PAGE_SIZE = 2;

/**
 * A stand-in for GitHub on loopback. Each handler is keyed by its route in @octokit/openapi, and returns a body or
 * `{ refuse: status, headers }`. Requests and answers that do not fit that description are listed in `faults`.
 */
export async function startGitHub(handlers) {
  const faults = [];
  async function answer(request, response) {
    const url = new URL(request.url, site);
    const body = JSON.parse((await text(request)) || 'null');
    const send = (status, value, headers) =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));
    if (url.pathname === '/api/graphql') return send(200, { data: handlers.graphql(body) });
    const route = Object.keys(handlers).find((key) =>
      new RegExp(`^${key.replace(' ', ' /api/v3').replace(/{\w+}/g, '[^/]+')}$`).test(
        `${request.method} ${url.pathname}`,
      ),
    );
    if (!route) return send(404, { message: 'Not Found' });
    const [method, template] = route.split(' ');
    const operation = description.paths[template][method.toLowerCase()];
    const parameters = operation.parameters.map(resolved).map(({ name }) => name);
    faults.push(...[...url.searchParams.keys()].filter((name) => !parameters.includes(name)));
    if (body) faults.push(...faultsOf(body, operation.requestBody.content['application/json'].schema));
    const result = handlers[route]({ body, path: url.pathname });
    if (result.refuse) return send(result.refuse, { message: result.message ?? 'Refused' }, result.headers);

    const status = method === 'POST' ? 201 : 200;
    const { schema } = resolved(operation.responses[status]).content['application/json'];
    const page = Number(url.searchParams.get('page') ?? 1);
    const value = completed(
      Array.isArray(result) ? result.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE) : result,
      schema,
    );
    faults.push(...faultsOf(value, schema).map((fault) => `${route}: ${fault}`));
    url.searchParams.set('page', page + 1);
    return send(status, value, result.length > page * PAGE_SIZE ? { link: `<${url}>; rel="next"` } : {});
  }
  const server = http.createServer((request, response) =>
    answer(request, response).catch((error) => {
      faults.push(error.message);
      response.writeHead(400).end();
    }),
  );
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close());
  const site = `http://127.0.0.1:${server.address().port}`;
  return { site, faults };
}
