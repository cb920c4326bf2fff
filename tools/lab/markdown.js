/** @param {number} value */
export const number = (value) => value.toFixed(value < 10 ? 1 : 0);

/**
 * @param {string[]} headers
 * @param {(string | number)[][]} rows
 */
export function table(headers, rows) {
  const lines = [headers, headers.map((_, index) => (index === 0 ? '---' : '---:')), ...rows];
  return `${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}\n`;
}
