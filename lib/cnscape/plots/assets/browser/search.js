// Resolution of a search query to a locus.

const POSITION = /^(.+):(\d+)(?:(?:-|\.\.)(\d+))?$/;
// 7p11.2, or a range: 11q13-q14, 11q13.2-13.4, 7p11-7q11.
const BANDS = /^([^pq]+)([pq])([\d.]*)(?:-(?:(?:chr)?\1(?=[pq]))?([pq]?)([\d.]*))?$/;

const findByName = (items, name) => items.find((item) => item.name.toLowerCase() === name);

function findPosition(cohort, query) {
  const [, name, first, last = first] = query.match(POSITION) ?? [];
  const chromosome = findByName(cohort.chromosomes, name ?? query);
  if (!chromosome || !name) return chromosome && { left: chromosome.left, right: chromosome.right };
  const left = chromosome.left + Math.max(first - 1, 0);
  const right = Math.min(chromosome.left + Number(last), chromosome.right);
  return left < right ? { left, right, focal: first === last } : undefined;
}

function findBands(cohort, query) {
  const [, chromosome, arm, band, lastArm, lastBand] = query.match(BANDS) ?? [];
  if (!chromosome) return undefined;
  const prefixes = [arm + band, ...(lastArm || lastBand ? [(lastArm || arm) + lastBand] : [])];
  const matches = prefixes.map((prefix) =>
    cohort.bands.filter(({ name }) => name.toLowerCase().startsWith(chromosome + prefix)),
  );
  if (matches.some((bands) => bands.length === 0)) return undefined;
  return { left: d3.min(matches.flat(), ({ left }) => left), right: d3.max(matches.flat(), ({ right }) => right) };
}

function findGene(cohort, symbol) {
  const gene = findByName(cohort.genes, symbol.toLowerCase());
  if (gene) return { locus: { ...gene, focal: true }, message: "" };
  const excluded = findByName(cohort.excludedGenes, symbol.toLowerCase());
  return (
    excluded && {
      message: `${excluded.name} is on chromosome ${excluded.chromosome}, which was not analysed in this cohort.`,
    }
  );
}

// The cohort's symbols for an alias; failing that, for a current symbol that the cohort's gene models list by an alias.
function findSymbols(cohort, name) {
  const normaliseName = (text) => text.replaceAll(/[\s-]/g, "").toUpperCase();
  const key = normaliseName(name);
  const known = new Set([...cohort.genes, ...cohort.excludedGenes].map((gene) => gene.name));
  const current = new Set(cohort.aliases.map(([, gene]) => gene));
  const genes = cohort.aliases.filter(([alias]) => normaliseName(alias) === key).map(([, gene]) => gene);
  const former = cohort.aliases.filter(([alias, gene]) => normaliseName(gene) === key && !current.has(alias));
  const matches = [genes, former.map(([alias]) => alias)].map((symbols) =>
    symbols.filter((symbol) => known.has(symbol)),
  );
  return [...new Set(matches.find((symbols) => symbols.length > 0))];
}

// Why `text`, or its normalised form `query`, has no locus in the cohort.
function describeAbsence(cohort, text, query) {
  const name = (query.match(POSITION) ?? query.match(BANDS))?.[1] ?? query;
  const excluded = cohort.excludedGenes.find(({ chromosome }) => chromosome.toLowerCase() === name);
  if (excluded) return `Chromosome ${excluded.chromosome} was not analysed in this cohort.`;
  const [, symbol] = cohort.aliases.find((names) => names.some((entry) => entry.toLowerCase() === query)) ?? [];
  if (symbol) return `${symbol} was not analysed: it is not among the gene models of this run.`;
  return `Nothing here is called “${text}”. Try a gene, 7p11, 11q13-q14 or chr7:55,000,000-55,400,000.`;
}

// Returns `locus` if `text` names a region, gene, alias, chromosome, band or position, and a `message` for the user.
// A `focal` locus is shown with flanks, and tumours are sorted by their extreme value in it, not by their mean.
export function resolveQuery(cohort, text) {
  const name = text.trim().toLowerCase();
  const region = findByName(cohort.regions, name);
  if (region) return { locus: { ...region, focal: true }, message: "" };
  if (!name) return { message: "Type a gene, a band or a position." };
  const gene = findGene(cohort, name);
  if (gene) return gene;

  const query = name.replaceAll(/[\s,]/g, "").replaceAll("–", "-").replace(/^chr/, "");
  const locus = findPosition(cohort, query) ?? findBands(cohort, query);
  if (locus) return { locus, message: "" };

  const symbols = findSymbols(cohort, name);
  if (symbols.length > 1) return { message: `“${text.trim()}” is an alias of ${symbols.join(", ")}. Search for one.` };
  if (symbols.length === 1) {
    const match = findGene(cohort, symbols[0]);
    return { ...match, message: `“${text.trim()}” is ${symbols[0]}. ${match.message}`.trim() };
  }
  return { message: describeAbsence(cohort, text.trim(), query) };
}
