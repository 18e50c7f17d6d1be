// Boxes for the things whose box, as Chrome reports it, is not where they are drawn.

/** The image that shows an area of an image map. */
export function imageOf(area: HTMLAreaElement): HTMLImageElement | undefined {
  const map = area.closest("map");
  if (!map) return undefined;
  return [...(area.getRootNode() as ParentNode).querySelectorAll<HTMLImageElement>("img[usemap]")].find(
    (image) => [`#${map.name}`, `#${map.id}`].includes(image.useMap) && image.checkVisibility(),
  );
}

export function areasOf(image: HTMLImageElement): HTMLAreaElement[] {
  const areas = (image.getRootNode() as ParentNode).querySelectorAll<HTMLAreaElement>("map area");
  return [...areas].filter((area) => imageOf(area) === image);
}

export function areaBoxes(area: HTMLAreaElement): DOMRect[] {
  const image = imageOf(area)?.getBoundingClientRect();
  if (!image) return [];
  if (/^default$/i.test(area.shape)) return [image];
  const numbers = area.coords.match(/-?[\d.]+/g)?.map(Number) ?? [];
  const [x = 0, y = 0, radius = 0] = numbers;
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  if (corners.length < 4) return [];
  const [xs, ys] = [corners.filter((_, index) => index % 2 === 0), corners.filter((_, index) => index % 2 === 1)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top)];
}

/** An SVG box leaves out the stroke, so that of a level or upright line has no area. */
export function strokeBoxes(element: SVGElement): DOMRect[] {
  const shapes =
    element instanceof SVGGeometryElement ? [element] : [...element.querySelectorAll("path,line,polyline")];
  return shapes.flatMap((shape) => {
    const { stroke, strokeWidth } = getComputedStyle(shape);
    const { x, y, width, height } = shape.getBoundingClientRect();
    if (stroke === "none" || width + height === 0) return [];
    const half = Math.max(Number.parseFloat(strokeWidth) / 2, 1);
    return new DOMRect(x - half, y - half, width + 2 * half, height + 2 * half);
  });
}
