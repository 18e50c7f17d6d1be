package site

import (
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"tabwire/host/internal/lazy"
)

// The words by which a link shows that it acts. In each list, a hyphen stands for a space that may be left out.
var (
	signOut = anyOf(`log-out log-off sign-out sign-off log-me-out sign-me-out end-session kill-session destroy-session session-destroy
		abmelden abmeldung ausloggen deconnexion deconnecter deconnectez cerrar-sesion cerrar-la-sesion desconectar desconectarse salir sair
		terminar-sessao encerrar-sessao esci disconnetti disconnettiti uitloggen afmelden wyloguj wylogowanie logga-ut logg-ut log-ud
		kirjaudu-ulos odhlasit kijelentkezes deconectare cikis cıkıs oturumu-kapat keluar đang-xuat dang-xuat выйти выход вийти вихід αποσυνδεση خروج התנתק`)

	// harsh verbs are suspect by themselves.
	harsh = anyOf(`delete del remove destroy erase purge wipe trash discard drop truncate flush clear empty reset revoke regenerate rotate
		unsubscribe subscribe unsub opt-out opt-in cancel terminate deactivate disable disconnect unlink suspend ban kick leave quit kill
		approve reject decline accept confirm dismiss resend vote upvote downvote like unlike follow unfollow star unstar unwatch toggle
		mark-read mark-as mark-all mark-unread unpublish restart reboot shut-down revert roll-back impersonate switch-user buy pay refund
		add-to-cart add-to-basket add-to-wishlist log-in sign-in
		loschen loeschen entfernen abbestellen kundigen kuendigen stornieren deaktivieren zurucksetzen widerrufen austragen leeren bestatigen
		supprimer effacer retirer desabonner desabonnement desinscrire desinscription annuler resilier desactiver reinitialiser vider confirmer
		eliminar borrar quitar cancelar desactivar darse-de-baja dar-de-baja darme-de-baja desuscribirse anular restablecer vaciar confirmar
		excluir apagar remover deletar desativar descadastrar elimina eliminare cancella rimuovi annulla disiscriviti disattiva
		verwijder verwijderen uitschrijven opzeggen annuleren usun anuluj wypisz radera ta-bort avregistrera slett slet poista smazat odstranit
		torles sil hapus удалить отписаться отменить сбросить очистить видалити διαγραφη حذف`)

	// mild verbs head many a manual's pages, and are suspect only with something to act on.
	mild = anyOf(`add create new edit update save set send submit apply run start stop retry rerun trigger execute sync deploy install uninstall
		upgrade enable activate verify publish archive unarchive restore close reopen resolve complete merge move rename copy clone fork
		lock unlock block unblock mute unmute pin unpin hide flag watch join invite assign claim redeem transfer purchase checkout switch`)

	// own are the things that a site can act on with no more said: the user has only one.
	own = anyOf(`my me mine this these all everything everywhere now account profile subscription membership newsletter session sessions cart basket
		mein meine meinen konto alle alles mon ma mes compte tout mi mis cuenta todo meu minha conta tudo mio tutto mijn moje аккаунт все`)

	// mailing verbs need nothing to act on.
	mailing = anyOf(`unsubscribe unsub opt-out abbestellen desabonner desinscrire darse-de-baja descadastrar disiscriviti uitschrijven отписаться`)

	// filler adds nothing to a verb beside it.
	filler = anyOf(`do ajax api action user users auth sso saml oauth oidc wp bulk quick force secure global page link here click to of from the as
		yes please and se sich sie vous yap hier ici aqui`)

	// explains marks the title of a page about an action.
	explains = lazy.Regexp(`^(how|why|what|when|where|about|wie|warum|comment|pourquoi|como|come|hoe|jak|как) |` +
		`\b(statement|command|function|method|operator|clause|syntax|endpoint|reference|guide|tutorial|overview|examples?|explained)\b`)

	// These scripts have no spaces between words.
	unspacedSignOut = lazy.Regexp(norm.NFKD.String(`ログアウト|ログオフ|サインアウト|退出|登出|注销|註銷|로그아웃|ออกจากระบบ`))
	unspacedHarsh   = lazy.Regexp(norm.NFKD.String(`削除|退会|解約|解除|配信停止|取り消|删除|刪除|移除|取消|退订|退訂|清空|삭제|탈퇴|취소|해지`))
	unspacedExplain = lazy.Regexp(norm.NFKD.String(`方法|について|とは|如何|怎么|怎樣|说明|방법`))

	hump = lazy.Regexp(`(\p{Ll})(\p{Lu})`)
)

// phrases finds any of several phrases in what wordsOf gives.
type phrases func() map[string]bool

// longestPhrase counts words.
const longestPhrase = 3

func anyOf(list string) phrases {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for phrase := range strings.FieldsSeq(list) {
			set[strings.Join(wordsOf(phrase), "")] = true
		}
		return set
	})
}

// cut returns the words on either side of the first phrase among them.
func (p phrases) cut(words []string) (before, after []string, found bool) {
	for start := range words {
		for end := min(start+longestPhrase, len(words)); end > start; end-- {
			if p()[strings.Join(words[start:end], "")] {
				return words[:start], words[end:], true
			}
		}
	}
	return nil, nil, false
}

func (p phrases) in(words []string) bool {
	_, _, found := p.cut(words)
	return found
}

// wordsOf reads a name or a label as words in lower case, without accents.
func wordsOf(name string) []string {
	folded := strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36f {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(hump.ReplaceAllString(name, "$1 $2")))
	return strings.FieldsFunc(folded, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) })
}
