// Only the data that the library ships with is read. It goes to the network only if `updatePrices` is called.
import { readName } from '@farero/roles';
import type { Price, Rates } from '@farero/workflows';
import { calcPrice, findProvider, type ModelPrice, type PriceCalculation } from '@pydantic/genai-prices';

/** The table has no rates for Claude's fast mode. Most other makers' fast modes cost double. */
const DEFAULT_FAST_FACTOR = 2;

/** The makers whose new models and aliases can reach agents before the table, with each one's prefix for model ids. */
const BRANDS = { anthropic: 'claude', openai: 'gpt', google: 'gemini' };

/** The list price of a model, named as its agent names it, or else that of its nearest version. */
export function findListPrice(model: string): Price | undefined {
  // Claude Code marks a size of context in brackets, as in `opus[1m]`.
  const found = findModel(model.toLowerCase().replace(/\[\w+\]$/, ''));
  if (!found) return undefined;
  const prices = highestPriceOfDay(found);
  const rates = ratesAt(prices, 0);
  if (!rates) return undefined;

  const { input_mtok: input } = prices;
  const above = typeof input === 'object' ? input.tiers.at(-1)?.start : undefined;
  const longRates = above === undefined ? undefined : ratesAt(prices, above + 1);
  const fast = found.model.price_variants?.findLast(({ when }) => when.service_tier === 'priority');
  const fastRates = fast && ratesAt(fast.prices, 0);
  return {
    ...rates,
    source: 'table',
    ...(above !== undefined && longRates && { longContext: { ...longRates, above } }),
    fastFactor: fastRates && rates.input > 0 ? fastRates.input / rates.input : DEFAULT_FAST_FACTOR,
  };
}

/** A name such as `openrouter/anthropic/claude-opus-5` has its seller's price, or else its maker's. */
function findModel(name: string): PriceCalculation | null {
  const [seller = '', ...rest] = name.split('/');
  const id = rest.at(-1) ?? seller;
  const listed =
    (rest.length > 0 ? calcPrice({}, rest.join('/'), { providerId: seller }) : null) ??
    calcPrice({}, id) ??
    // Bedrock's ids, such as `us.anthropic.claude-opus-5`, name no seller.
    (id.includes('anthropic.') ? calcPrice({}, id, { providerId: 'aws' }) : null);
  return listed ?? findNearestVersion(id);
}

/** Some sellers charge less at night, and a run can last into the day. */
function highestPriceOfDay({ model, model_price: now }: PriceCalculation): ModelPrice {
  const byHour = Array.isArray(model.prices)
    ? model.prices.filter(({ constraint }) => constraint?.type === 'time_of_date').map(({ prices }) => prices)
    : [];
  const outputOf = (prices: ModelPrice): number => ratesAt(prices, 0)?.output ?? 0;
  return byHour.reduce((dearest, next) => (outputOf(next) > outputOf(dearest) ? next : dearest), now);
}

/** The newest model of the family up to the version asked for, or else the oldest. An alias gets the newest of all. */
function findNearestVersion(id: string): PriceCalculation | null {
  const { family, version } = readName(id);
  // Neither a size such as `8b` nor a bare brand is enough to guess a price.
  if (version === '' ? Object.values(BRANDS).includes(family) : !isNumbered(version)) return null;
  const compare = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true });
  const versions = Object.entries(BRANDS)
    .flatMap(([providerId, brand]) =>
      (findProvider({ providerId })?.models ?? [])
        .filter((model) => model.id.startsWith(`${brand}-`))
        .map((model) => ({ providerId, id: model.id, ...readName(model.id) })),
    )
    .filter((model) => model.family === family && isNumbered(model.version))
    .sort((a, b) => compare(a.version, b.version));
  const nearest =
    versions.findLast((model) => version === '' || compare(model.version, version) <= 0) ?? versions[0];
  return nearest ? calcPrice({}, nearest.id, { providerId: nearest.providerId }) : null;
}

function isNumbered(version: string): boolean {
  return /^[\d.]+$/.test(version);
}

/** A seller that lists no price for cached tokens charges for them as for any input. */
function ratesAt(prices: ModelPrice, inputTokens: number): Rates | undefined {
  const rate = (name: string): number | undefined => {
    const price = prices[name];
    if (typeof price !== 'object') return price;
    return price.tiers.findLast(({ start }) => inputTokens > start)?.price ?? price.base;
  };
  const [input, output] = [rate('input_mtok'), rate('output_mtok')];
  if (input === undefined || output === undefined) return undefined;
  return {
    input,
    output,
    cachedRead: rate('cache_read_mtok') ?? input,
    cachedWrite: rate('cache_write_mtok') ?? input,
  };
}
