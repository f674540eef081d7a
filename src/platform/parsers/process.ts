// The program of a parser process. Each parser is loaded when it is first asked for.
import { answer, type Reply, type RpcRequest } from '../../core/rpc.ts';
import type { Source } from './syntax/dialects.ts';

const parsers = {
  syntaxFaults: async (sources: readonly Source[]) => (await import('./syntax/parsers.ts')).firstFaults(sources),
  moduleImports: async (file: string, text: string) => (await import('./modules.ts')).importsHere(file, text),
  moduleFacts: async (file: string, text: string) => (await import('./modules.ts')).factsHere(file, text),
  mdxOutline: async (text: string) => (await import('./markdown/outline.ts')).mdxOutlineHere(text),
};

export type Parsers = typeof parsers;

process.on('message', async (request: RpcRequest) => process.send?.(await answer(parsers, request)));
process.send?.({ result: 'ready' } satisfies Reply);
