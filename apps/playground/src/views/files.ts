/** The ways in which files enter and leave the page. */
import { byId, h } from "./dom.js";

export function onFiles(receive: (files: readonly File[]) => void): void {
  const picker = byId<HTMLInputElement>("picker");
  picker.onchange = () => {
    receive([...picker.files!]);
    // Otherwise choosing the same file again, after mending it, would do nothing.
    picker.value = "";
  };
  byId("choose").onclick = byId("change").onclick = () => picker.click();
  byId("sample").onclick = async () => {
    const { default: text } = await import("samples/weather.csv?raw");
    receive([new File([text], "weather.csv")]);
  };

  const showDragging = (isDragging: boolean): boolean => document.body.classList.toggle("dragging", isDragging);
  document.ondragover = (event) => {
    if (showDragging(event.dataTransfer!.types.includes("Files"))) event.preventDefault();
  };
  document.ondragleave = (event) =>
    void showDragging(event.relatedTarget !== null && document.body.matches(".dragging"));
  document.ondrop = (event) => {
    showDragging(false);
    if (event.dataTransfer!.files.length === 0) return;
    event.preventDefault();
    receive([...event.dataTransfer!.files]);
  };
}

export function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
