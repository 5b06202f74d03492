import { catchSignals } from '../driving/signals.ts';
import { Stopped, type Outcome } from '../outcome.ts';
import { line } from '../output/blocks.ts';
import { stderr } from '../output/channel.ts';
import { providerAdded, providerList } from '../views/providers.ts';
import { withFarero } from './with-farero.ts';

interface AddFlags {
  passEnv?: string[];
  host?: string[];
  writable?: string[];
  model?: string[];
  profile?: string;
  install?: boolean;
  executable?: string;
}

export function add(name: string, command: string[], { host, model, ...same }: AddFlags): Promise<Outcome> {
  return withFarero(async ({ providers }) => {
    const options = {
      ...same,
      command: command.length > 0 ? command : undefined,
      hosts: host,
      models: model,
    };
    const onProgress = (text: string): void => void stderr.print([line(text)]);
    // Caught, so that a download that is cut short is cleared away.
    const { signal, caught } = catchSignals();
    const provider = await providers.add(name, { ...options, onProgress, signal }).catch((error: unknown) => {
      const stoppedBy = caught();
      throw stoppedBy === undefined ? error : new Stopped(stoppedBy);
    });
    return { fields: { provider }, stdout: providerAdded(provider) };
  });
}

export function remove(name: string): Promise<Outcome> {
  return withFarero(async ({ providers }) => {
    await providers.remove(name);
    return { fields: { name }, stdout: [line(`Removed the provider ${name}.`)] };
  });
}

export function list(): Promise<Outcome> {
  return withFarero(async (farero) => {
    const providers = await farero.providers.list();
    return { fields: { providers }, ...providerList(providers) };
  });
}
