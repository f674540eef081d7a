// The thread through which `callParserSync` reaches the parsers' processes.
import { type MessagePort, workerData } from 'node:worker_threads';
import { messageOf } from '../../core/index.ts';
import type { RpcRequest } from '../../core/rpc.ts';
import { sendToParser } from './host.ts';

const { port, replied } = workerData as { port: MessagePort; replied: Int32Array };

port.on('message', async (request: RpcRequest) => {
  port.postMessage(await sendToParser(request).catch((error: unknown) => ({ error: messageOf(error) })));
  Atomics.store(replied, 0, 1);
  Atomics.notify(replied, 0);
});
