import type { HostPort } from '../host/host-port.ts';
import type { TranscriptWriter } from '../host/transcript-writer.ts';
import type { CheckoutRounds } from '../workspace/checkout-rounds.ts';
import type { RunClones } from '../workspace/run-clones.ts';
import type { RunSandboxes } from '../workspace/run-sandboxes.ts';

/** What an attempt needs: the host's port, and the parts that a run's attempts share. */
export interface AttemptHost extends HostPort {
  transcripts: TranscriptWriter;
  sandboxes: RunSandboxes;
  clones: RunClones;
  rounds: CheckoutRounds;
}
