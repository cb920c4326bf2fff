// k6 has a console, which @types/k6 leaves out.
declare const console: { log(text: string): void };
