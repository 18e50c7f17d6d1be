// What the controls of a pager are called.
import { squeeze } from "../dom.ts";

const words = (pattern: string): RegExp => new RegExp(`^(?:${pattern.replace(/\n\s*/g, "")})$`, "iu");

export const NEXT = words(`(go to |show |view )?(the )?next( \\d+)?( (page|results|items|rows|records|entries|posts))?|
  older( \\p{L}+)?|weiter|vor|nächste( seite)?|(page )?suivante?|(página )?siguiente|próxim[ao]( página)?|seguinte|
  (pagina )?successiv[ao]|avanti|volgende( pagina)?|nästa|næste|neste|seuraava|następna|další|sonraki|далее|дальше|впер[её]д|
  следующая( страница)?|次へ?|次のページへ?|下一?[页頁]|다음( 페이지)?|التالي|הבא`);
export const PREVIOUS = words(`(go to )?(the )?prev(ious)?( \\d+)?( (page|results|items|rows|records|entries|posts))?|
  newer( \\p{L}+)?|zurück|vorherige( seite)?|(page )?précédente?|(página )?anterior|precedente|vorige|föregående|
  poprzednia|назад|предыдущая|前へ|前のページへ?|上一?[页頁]|이전`);
export const MORE =
  words(`(load|show|see|view|fetch|get|display) (\\S+ )?(more|older|earlier|next|additional|another)( \\S+){0,3}|
  (\\d+ )?more( (results|items|rows|posts|stories|entries|products|comments))?|(mehr|weitere)( \\S+)? (laden|anzeigen)|
  (voir|afficher|charger) plus.*|(ver|cargar|mostrar|carregar) (más|mais).*|(carica|mostra) altr[oi].*|meer (laden|tonen)|
  (показать|загрузить) ещ[её].*|もっと見る|さらに(表示|読み込む)|加载更多|查看更多|더 ?보기`);
export const ALL = words("(load|show|see|view) all( \\d+)?( \\p{L}+)?");
export const RETRY = words("retry|try again");

/** A label without its arrows, and without a count in brackets. */
export function bare(label: string): string {
  return squeeze(label.replace(/\(.*?\)/g, "").replace(/[^\p{L}\p{N}\s]/gu, " "));
}

/** Whether the element is a pager, or holds no more than a control that leads to more rows. */
export function isPagerPart(element: Element): boolean {
  const all = element.textContent ?? "";
  if (all.length > 2000) return false;
  const text = squeeze(all);
  const isControl = element.matches("a, button, :has(a, button, [role=button])");
  if (isControl && (NEXT.test(bare(text)) || MORE.test(bare(text)))) return true;
  const isNamed = /pagin|pager/i.test(`${element.getAttribute("class")} ${element.ariaLabel}`);
  const labels = [...element.children].map((child) => bare(child.textContent)).filter(Boolean);
  const isLabel = (label: string): boolean =>
    /^(\d{1,5}|first|last)$/i.test(label) || NEXT.test(label) || PREVIOUS.test(label);
  return (
    (isNamed || isControl) &&
    labels.length > 1 &&
    labels.every(isLabel) &&
    (isNamed || labels.some((label) => !/^\d/.test(label)) || (labels[0] === "1" && labels[1] === "2"))
  );
}
