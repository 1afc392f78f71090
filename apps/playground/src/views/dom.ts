import { elementsOf, type ElementMaker } from "@boostwood/report";

export const h: ElementMaker = elementsOf(document);

/** An element of index.html. */
export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
