/** With no name, the server gives one. */
export function download(href: string, name = ""): void {
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

export function downloadJson(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  download(href, `${name}.json`);
  URL.revokeObjectURL(href);
}
