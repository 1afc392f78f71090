type Child = Node | string | false | undefined;

/** Attributes, or just the class. */
type Attributes = string | Readonly<Record<string, string | number | undefined>>;

export type ElementMaker = <Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes?: Attributes,
  ...children: Child[]
) => HTMLElementTagNameMap[Tag];

/** All of a page is built from nodes and none from markup, so a column's name or a label can only ever be text. */
export function elementsOf(document: Document): ElementMaker {
  return (tag, attributes = {}, ...children) => {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
      if (value !== undefined) element.setAttribute(name, String(value));
    }
    element.append(...children.filter((child) => child !== undefined && child !== false));
    return element;
  };
}

export function card(document: Document, title: string, note: string, ...content: Child[]): HTMLElement {
  const h = elementsOf(document);
  return h("figure", "card", h("figcaption", {}, h("h3", {}, title), h("p", "note", note)), ...content);
}
