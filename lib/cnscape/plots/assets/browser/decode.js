// Decoding of the gzipped, base-64 blocks that plots/browser_data.py embeds in the page.

export function decodeBytes(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

export const decodeText = async (base64) => new TextDecoder().decode(await decodeBytes(base64));
export const decodeJson = async (base64) => JSON.parse(await decodeText(base64));

// The block holds the gap before each interval, then each interval's length.
export async function decodeIntervals(base64) {
  const deltas = new Float64Array(await decodeBytes(base64));
  const left = new Float64Array(deltas.length / 2);
  const right = new Float64Array(left.length);
  for (let i = 0, position = 0; i < left.length; i++) {
    left[i] = position += deltas[i];
    right[i] = position += deltas[left.length + i];
  }
  return { left, right };
}

// A matrix of calls, stored as each row's differences from the previous row.
// Returns a function from a row index to that row's calls by sample, with null for a missing call.
export async function decodeCalls({ rowEnds, samples, calls, missing }, sampleCount) {
  const ends = new Uint32Array(await decodeBytes(rowEnds));
  const sampleIndices = new Uint32Array(await decodeBytes(samples));
  const values = new Int8Array(await decodeBytes(calls));
  return function getCalls(rowIndex) {
    const row = new Int8Array(sampleCount);
    for (let i = 0; i < ends[rowIndex]; i++) row[sampleIndices[i]] = values[i];
    return Array.from(row, (call) => (call === missing ? null : call));
  };
}
