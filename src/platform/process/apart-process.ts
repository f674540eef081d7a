// Answers the calls of `apart`, until its parent's pipe closes.
import { messageOf } from '../../core/errors.ts';
import type { Call, Reply } from './apart.ts';
import { readFrame, writeFrame } from './frames.ts';

writeFrame(1, 'ready');
for (let call = readFrame<Call>(0); call; call = readFrame<Call>(0)) {
  try {
    writeFrame(1, { value: (await import(call.module))[call.name](...call.inputs) } satisfies Reply);
  } catch (error) {
    writeFrame(1, { error: messageOf(error) } satisfies Reply);
  }
}
