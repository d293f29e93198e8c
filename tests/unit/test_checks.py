"""Each check on pairs of sentences: what a reviser would let pass, and what not."""

import pytest

from glossbase.lang.term_matching import ListedTerm, Rule
from glossbase.query.check.findings import Pair, Side
from glossbase.query.check.number_check import check_numbers
from glossbase.query.check.placeholder_check import check_placeholders
from glossbase.query.check.term_check import check_terms


def pair(langs, source, target):
    tags = langs.split() if " " in langs else ["en", langs]
    return Pair(0, Side(source, tags[0], source), Side(target, tags[1], target), None, "file", 1, 1, (None, None))


def term_notes(langs, entries, source, target):
    """Entries are written term=translation, perhaps with :POS, and with semicolons between them."""
    rules = {}
    for entry in entries.split(";"):
        term, translation, pos = [*entry.replace(":", "=").split("="), None][:3]
        rules[ListedTerm(term, pos)] = Rule([translation])
    return [finding.note for finding in check_terms([pair(langs, source, target)], rules)]


def rows(text):
    return [tuple(cell.strip() for cell in line.split("|")) for line in text.strip().splitlines()]


# The languages, the entries, a source, a right translation, and a wrong one.
TERMS = rows("""
de | adverse event=unerwünschtes Ereignis | Report adverse events. | Melden Sie die unerwünschten Ereignisse. | Melden Sie erwünschte Ereignisse.
de | desired event=erwünschtes Ereignis | Desired events | Erwünschte Ereignisse | Unerwünschte Ereignisse
de | valve=Ventil | Open the safety valves. | Öffnen Sie die Sicherheitsventile. | Öffnen Sie den Ventilator.
de | switch off=ausschalten | Switch the pump off. | Schalten Sie die Pumpe aus. | Schalten Sie die Pumpe ein.
de | switch off=ausschalten | It was switched off. | Sie wurde ausgeschaltet. | Sie wurde abgestellt.
de | type=Art | Choose a payment type. | Wählen Sie eine Zahlungsart. | Wählen Sie den Start.
de | inlet=Eingang | Clean the inlet. | Reinigen Sie Ein- und Ausgang. | Reinigen Sie den Ausgang.
de | house=Haus | Two houses burn. | Zwei Häuser brennen. | Zwei Hütten brennen.
de | action=Aktion | Pick from the quick actions. | Wählen Sie aus den Schnellaktionen. | Wählen Sie eine Reaktion.
de | shaft=Welle | Grease the drive shaft. | Fetten Sie die Antriebswelle. | Fetten Sie die Schwelle.
de | filter=Filter | Change the oil filter. | Wechseln Sie den Ölfilter. | Wechseln Sie das Ölsieb.
de | part=Teil | Order the spare part. | Bestellen Sie das Ersatzteil. | Bestellen Sie den Vorteil.
de | load=laden | Load the truck. | Laden Sie den Lkw. | Entladen Sie den Lkw.
de | set=setzen | Set the flag. | Flag setzen. | Flag zurücksetzen.
de | close=schließen | Close the door. | Schließen Sie die Tür. | Schließen Sie die Tür auf.
de | pump stand=Pumpenfuß | Both pump stands | Beide Pumpenfüße | Beide Pumpensockel
de | preview=Vorschau | Print preview | Druckvorschau | Druckansicht
de | save=Speichern:VERB | It was saved. | Es wurde gespeichert. | Es wurde gesichert.
de | printer=Drucker | Select pri&nter | Druc&ker wählen | Ausga&be wählen
de | order=Auftrag | Open the %1$sorder%2$s | %1$sAuftrag%2$s öffnen | %1$sBestellung%2$s öffnen
fr | water level=niveau d’eau | The water level | Le niveau d&rsquo;eau | La hauteur d&rsquo;eau
fr | lock=verrouiller | The doors are locked. | Les portes sont verrouillées. | Les portes sont déverrouillées.
fr | party=parti | Join a party. | Choisissez parmi les partis. | Choisissez une partie.
es | buy=comprar | Buy the ticket. | Compra el billete. | Comprueba el billete.
es | port=puerto | Two ports | Dos puertos | Dos puertas
it | start=iniziare | You can start now. | Inizi ora. | Cominci ora.
pt | valve=válvula | The valves | As válvulas | As torneiras
nl | switch on=inschakelen | Switch on the pump. | Schakel de pomp in. | Schakel de pomp uit.
sv | key=nyckel | The security keys | Säkerhetsnycklarna | Säkerhetskoderna
fi | pump=pumppu | In the water pump | Vesipumpussa | Vesihanassa
pl | delete=usuwać | Delete the files. | Usuwaj pliki. | Kasuj pliki.
pl | open=otwierać:VERB | It opens files. | Otwiera pliki. | Zamyka pliki.
pl | safety valve=zawór bezpieczeństwa | With a safety valve | Z zaworem bezpieczeństwa | Z zaworem zwrotnym
cs | find=objevit | It will not find it. | Neobjeví to. | Nenajde to.
ru | pumps=насосы | There are no pumps. | Насосов нет. | Помп нет.
ru | account=счёт | Open an account. | Откройте счет. | Откройте расчёт.
ru | right=право | Your rights | Ваши права | Ваши правила
uk | valve=клапан | With valves | З клапанами | З кранами
tr | delete=silmek | Delete the file. | Dosyayı silin. | Dosyayı kaldırın.
tr | Linux=Linux | Restart Linux. | Linux’u yeniden başlatın. | Sistemi yeniden başlatın.
hu | valve=szelep | In the valves | A szelepekben | A csapokban
ar | pump=مضخة | With the pumps | وبالمضخات | وبالصمامات
ar | printer=الطابعة | Your printer | طابعتك | جهازك
ar | download=تنزيل:VERB | Download the file. | نزّل الملف. | احفظ الملف.
ko | printer=프린터 | Turn the printers on. | 프린터들을 켜세요. | 인쇄기를 켜세요.
ko | delete=삭제하다 | The file was deleted. | 파일이 삭제되었습니다. | 파일이 제거되었습니다.
ko | personal data=개인 정보 | Protect personal data. | 개인정보를 보호하세요. | 개인 자료를 보호하세요.
ja | open=開く | Open the file. | ファイルを開きます。 | ファイルを閉じます。
ja | port=ポート | Choose a port. | ポートを選択します。 | サポートを選択します。
ja | server=サーバー | Restart the server. | サーバを再起動します。 | ホストを再起動します。
ja | delete=削除する | Delete it. | 削除してください。 | 消去してください。
zh | user=用户 | Add a user. | 添加用户。 | 使用户外设备。
zh | file=文件 | Open the file. | 打开文件。 | 打开文件夹。
th | printer=เครื่องพิมพ์ | Add a printer. | เพิ่มเครื่องพิมพ์ใหม่ | เพิ่มเครื่องสแกนใหม่
de | switch off=ausschalten | Switch off the pump. | Schalten Sie die Pumpe aus Vorsicht aus. | Schalten Sie die Pumpe aus Vorsicht ein.
de | teacher=Lehrer | All teachers | Alle Lehrer*innen | Alle Dozent*innen
de | day=Tag | {n, plural, one {# day} other {# days}} | {n, plural, other {# Tage}} | {n, plural, one {# Woche} other {# Tage}}
es | close=cerrar | Close it. | Ciérrelo. | Termínelo.
sv | lock=låsa | Lock the door. | Lås dörren. | Lås upp dörren.
pl | file=plik | Choose files. | Wybierz pliki. | Wybierz dokumenty.
pl | add-on=dodatek | All add-ons | Wszystkie dodatki | Wszystkie wtyczki
pl | encrypt=szyfrować | It is encrypted. | Jest zaszyfrowany. | Jest odszyfrowany.
pl | report=zgłaszać | It was reported. | Zostało zgłoszone. | Zostało opisane.
ru | delete=удалить | Delete the table | Удаление таблицы | Стирание таблицы
ru | import=импортировать | Import the file | Импорт файла | Экспорт файла
ru | memory=память | The memory | В памяти | Памятник
hu | turn on=bekapcsol | Turn on the pump. | Kapcsolja be a szivattyút. | Kapcsolja ki a szivattyút.
tr | file=dosya | Open the file | DOSYAYI AÇ | BELGEYİ AÇ
he | user=משתמש | To the users | למשתמשים | ללקוחות
ja | display=表示 | Display the list. | リストを表示します。 | リストを非表示にします。
zh | corrupt=损坏 | It is corrupt. | 它似乎已损坏。 | 它似乎已删除。
de en | Wärmepumpe=heat pump | Die Wärmepumpe | The heat pumps | The heating pump
ko en | 프린터=printer | 프린터에서 출력합니다. | Use the printer. | Use the device.
th en | เครื่องพิมพ์=printer | เพิ่มเครื่องพิมพ์ใหม่ | Add a new printer. | Add a new device.
ja en | 安全弁=safety valve | 安全弁を点検します。 | Check the safety valves. | Check the relief valve.
zh en | 打印机=printer | 请打开打印机。 | Turn the printer on. | Turn the device on.
ru en | насосы=pumps | Насосов нет. | There are no pumps. | There are no fans.
ar en | مضخة=pump | افحص المضخات. | Check the pumps. | Check the fans.
""")


@pytest.mark.parametrize(("langs", "entries", "source", "right", "wrong"), TERMS)
def test_a_translation_is_known_in_its_forms_and_no_other_word_passes(langs, entries, source, right, wrong):
    assert term_notes(langs, entries, source, right) == []
    assert len(term_notes(langs, entries, source, wrong)) == 1


@pytest.mark.parametrize(
    ("entries", "meant", "not_meant"),
    rows("""
    file=déposer:VERB | We file a claim. | Your account files are safe.
    file=déposer:VERB | File Claim | Missing Claim Files
    log=consigner:VERB | Log the event in the book. | Please log in to continue.
    log=consigner:VERB | Log each event. | Log out today.
    log=consigner:VERB | We log it. | The log-in failed.
    log=consigner:VERB | It may log the event. | It may log you out.
    check=vérifier | Check in the menu. | Check in now.
    block=bloquer:VERB | It is blocking content. | Turn on blocking mode.
    bank=banque:NOUN | Two banks | Online banking helps.
    noise filter=filtre:NOUN | Two noise filters | Turn on noise filtering.
    user=utilisateur | The user {user} | Hello {user}, see <user>this</user> and %(user)s
    count=nombre | {n, plural, one {# count} other {# counts}} | {count, plural, one {# day} other {# days}}
    Excel=Excel | Open it in Excel. | They excel at it.
    Windows=Windows | It runs on Windows. | Close both windows.
    ENTER=ENTRÉE | Press ENTER now. | Do not enter the room.
    """),
)
def test_an_entry_is_demanded_only_where_it_is_meant(entries, meant, not_meant):
    assert term_notes("fr", entries, meant, "Rien.") == ["the target lacks its translation"]
    assert term_notes("fr", entries, not_meant, "Rien.") == []


def test_capitals_show_no_name_in_a_glossary_that_has_them_throughout():
    assert term_notes("de", "Server=Server;File=Datei", "The server is down.", "Der Rechner ist aus.")
    shouted = "VALVE=VENTIL;BOILER=KESSEL;FLANGE=FLANSCH;GASKET=DICHTUNG"
    assert term_notes("de", shouted, "The valve", "Der Hahn")
    assert not term_notes("de", shouted, "The valve", "Das Ventil")


def test_a_term_inside_a_name_that_stays_is_not_demanded():
    source = "It calls importScripts for the Change Cipher Spec record."
    target = "Il appelle importScripts pour le message Change Cipher Spec."
    assert term_notes("fr", "import=importer;cipher=chiffre", source, target) == []
    assert term_notes("fr", "cipher=chiffre", "Choose a cipher now.", "Choisissez un cipher maintenant.")


def test_a_name_keeps_its_case():
    assert term_notes("de", "PayPal=PayPal", "Use PayPal.", "Nimm Paypal.") == ["case counts: it is written Paypal"]
    assert not term_notes("de", "PayPal=PayPal", "Your PayPal account", "Ihr PayPal-Konto")


@pytest.mark.parametrize(
    ("entries", "target", "plain", "compound"),
    rows("""
    key=Schlüssel | Nehmen Sie den Schraubenschlüssel. | Take the key. | Take the screw key.
    shoe=Schuh | Nimm einen neuen Handschuh. | Take a new shoe. | Take a new hand shoe.
    screen=Schirm | Bildschirm reinigen | Clean screen | Clean the picture screen
    net=Netz | Prüfen Sie das Netzteil. | Check the net. | Check the net adapter.
    """),
)
def test_a_compound_that_the_source_lacks_may_be_another_concept(entries, target, plain, compound):
    [note] = term_notes("de", entries, plain, target)
    assert "may be another concept" in note
    assert term_notes("de", entries, compound, target) == []


@pytest.mark.parametrize(
    ("langs", "entries", "source", "fine", "wrong"),
    rows("""
    de | pump=Pumpe | Stop the pump, then clean the pump. | Stoppen Sie die Pumpe, und reinigen Sie sie dann. | Stoppen Sie die Pumpe, und reinigen Sie dann das Gerät.
    de | pump=Pumpe;oil pump=Ölpumpe | The oil pump feeds the pump. | Die Ölpumpe speist die Pumpe. | Die Ölpumpe speist das Gerät.
    fr | pump=pompe | Stop the pump, then clean the pump. | Arrêtez la pompe, puis nettoyez-la. | Arrêtez la pompe, puis nettoyez l’appareil.
    ru | pump=насос | Stop the pump. Clean the pump. | Остановите насос. Очистите его. | Остановите насос. Очистите помпу.
    ja | pump=ポンプ | Stop the pump. Clean the pump. | ポンプを止めます。ポンプを洗います。 | ポンプを止めます。装置を洗います。
    """),
)
def test_a_term_that_is_right_once_and_wrong_once(langs, entries, source, fine, wrong):
    assert term_notes(langs, entries, source, fine) == []
    assert len(term_notes(langs, entries, source, wrong)) == 1


@pytest.mark.parametrize(
    ("langs", "source", "right", "wrong"),
    rows("""
    fr | It weighs 2,400.75 kg. | Il pèse 2 400,75 kg. | Il pèse 2 400,57 kg.
    de | It costs 1,500 euros. | Es kostet 1.500 Euro. | Es kostet 1,5 Euro.
    de | Set it to 2.5 bar. | Auf 2,5 bar stellen. | Auf 25 bar stellen.
    de | Set it to 2.5 bar. | Auf 2,50 bar stellen. | Auf 5,2 bar stellen.
    de | Add 5 litres. | Fünf Liter zugeben. | 5,5 Liter zugeben.
    de-CH | 12,000 parts | 12’000 Teile | 1’200 Teile
    de | Store at -18 °C. | Bei −18 °C lagern. | Bei 18 °C lagern.
    de | Pages 10-12 | Seiten 10 bis 12 | Seiten 10 bis 13
    de | Due on 03/14/2025. | Fällig am 14.3.2025. | Fällig am 15.3.2025.
    fr | Due on 2025-03-14. | Pour le 14 mars 2025. | Pour le 14 mai 2025.
    ja | Due on March 14, 2025. | 期限は2025年3月14日です。 | 期限は2024年3月14日です。
    ru en | До 14.03.25 | By 14 March 2025 | By 14 March 2026
    de | Open at 3:30 pm. | Ab 15.30 Uhr offen. | Ab 16.30 Uhr offen.
    fr | Open at 9:00. | Ouvert à 9 h. | Ouvert à 8 h.
    de | Version 4.1.2 | Version 4.1.2 | Version 4.2.1
    de | Use an M8 screw. | M8-Schraube verwenden. | M6-Schraube verwenden.
    de | Press it 3 times. | Dreimal drücken. | Zweimal drücken.
    de | Wait three days. | 3 Tage warten. | 4 Tage warten.
    es | Wait three days. | Espere tres días. | Espere cuatro días.
    ru | After 2 attempts | После двух попыток | После трёх попыток
    fr | The 21st century | Le XXIe siècle | Le XXe siècle
    de | The 3rd floor | Im dritten Stock | Im vierten Stock
    de | Step 1 | Ein Schritt | Schritt 2: eine Datei
    de | 4 billion tons | 4 Milliarden Tonnen | 4 Billionen Tonnen
    zh | 1.5 million users | 150万用户 | 15万用户
    ja | 25,000 yen | ２万５０００円 | ２万６０００円
    ar | Over 450 sites | أكثر من ٤٥٠ موقع | أكثر من ٤٠٥ موقع
    tr | Up to 5% | En çok %5 | En çok %6
    de | 8 by 8 cm | 8 mal 8 cm | 8 cm
    de | Tighten to 8 Nm. | Mit acht Nm anziehen. | Achtung: mit 80 Nm anziehen.
    de | Give 1,500 mg. | 1500 mg geben. | 1,500 mg geben.
    de | Give 1.5 mg. | 1,5 mg geben. | 1.500 mg geben.
    de | It costs 5 million. | Es kostet 5 Mio. Euro. | Es kostet 5 Euro.
    hi | 100,000 users | 1 लाख उपयोगकर्ता | 2 लाख उपयोगकर्ता
    de | On 03/14/2025 at 3:30 pm | Am 14. März 2025 um 15:30 Uhr | Am 14. März 2025 um 13:30 Uhr
    de | From 9 am | Ab 9 Uhr | Ab 21 Uhr
    de | Due March 14, 2025 | Fällig am 14.03.2025 | Fällig am 14. Mai 2025
    de | Within thirty (30) days | Binnen dreißig (30) Tagen | Binnen sechzig (30) Tagen
    de | In two weeks | In 14 Tagen | In 4 Wochen
    th | In 2025 | พ.ศ. 2568 | พ.ศ. 2569
    de | %1$s has 20 m² | %1$s hat 20 m2 | %1$s hat 21 m2
    """),
)
def test_numbers(langs, source, right, wrong):
    assert list(check_numbers([pair(langs, source, right)])) == []
    assert [finding.problem for finding in check_numbers([pair(langs, source, wrong)])] == ["number"]
    assert list(check_placeholders([pair(langs, source, right)])) == []


@pytest.mark.parametrize(
    ("source", "right", "wrong", "note"),
    rows("""
    %s of %d | %2$d: %1$s | %d: %s | unnumbered placeholders must keep their order
    %1$@ and %2$@ | %2$@ und %1$@, %1$@ | %1$@ und %2$d | %2$@ has become %2$d
    %@ is off | %@ ist aus | % @ ist aus | %@ is missing
    100% of %s | 100%ig %s | %s %s | %s is added
    Hi {name}, {0} | {0}: {name} | Hallo {Name}, {0} | {name} has become {Name}
    Hi {name} | Hallo {name} | Hallo {name | {name} is missing
    {{ user }} has ${n} | ${n} {{user}} | {{ user }} hat n | ${n} is missing
    %(n)d in %1 | %1: %(n)d | %(n)d in %2 | %1 has become %2
    Get &brand; &amp; more | &brand; und mehr | Firefox und mehr | &brand; is missing
    <b>A</b> <i>B</i> | <i>B</i> <b>A</b> | <b><i>A</b></i> | </b> closes what is not open there
    <link>Go</link> <Enter> | <link>Los</link> <Eingabe> | <link>Los | </link> is missing
    <a href="%s">Go</a> | <a href="%s">Los</a> | <a href="">Los</a> | %s is missing
    %n files in %1 | In %1 %n Dateien | In %1 Dateien | %n is missing
    %d%% done | %d %% fertig | %d% fertig | % stands alone, which breaks the format
    {n, plural, one {# day} other {# days}} | {n, plural, one {Tag} other {# Tage}} | {n, plural, one {# Tag} other {Tage}} | # is missing
    %Y-%m-%d | %d.%m.%Y | %d.%m. | %Y is missing
    {n, plural, one {# day} other {# days}} | {n, plural, one {ein Tag} few {# T} other {{n} Tage}} | {n, plural, one {# Tag} other {# Tage} | the message's braces do not pair up
    {n, plural, one {# day} other {# days}} | {n, plural, other {# Tage}} | {n, plural, eins {# Tag} other {# Tage}} | the message's keywords must stay as they are
    {g, select, male {He} other {They}} | {g, select, male {Er} other {Sie}} | {g, select, mann {Er} other {Sie}} | the message's keywords must stay as they are
    """),
)
def test_placeholders(source, right, wrong, note):
    assert list(check_placeholders([pair("de", source, right)])) == []
    assert [finding.note for finding in check_placeholders([pair("de", source, wrong)])] == [note]
