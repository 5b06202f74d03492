import type { Outcome } from '../outcome.ts';
import { line } from '../output/blocks.ts';
import { providerAdded, providerList } from '../views/providers.ts';
import { withFarero } from './with-farero.ts';

export function add(
  name: string,
  command: string[],
  { passEnv, model }: { passEnv?: string[]; model?: string[] },
): Promise<Outcome> {
  return withFarero(async ({ providers }) => {
    const options = { command: command.length > 0 ? command : undefined, passEnv, models: model };
    const provider = await providers.add(name, options);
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
