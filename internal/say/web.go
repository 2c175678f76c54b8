package say

// Fetching a page or a feed.
var (
	WebBadURL      = New("web.bad_url", "That is not a web address. Give a full one, such as https://example.com/page.")
	WebLongURL     = New("web.long_url", "That address is over %d bytes. Use a shorter link.")
	WebCredentials = New("web.credentials", "I don't open addresses that contain a user name or password. Use a link without them.")
	WebPrivate     = New("web.private", "%s is not a public address. The bot's owner can allow it under web.allow_hosts in config.yaml.")
	WebFakeIP      = New("web.fake_ip", "%s leads to a VPN's stand-in address, which I can't check. The bot's owner should set proxy in config.yaml to that VPN's proxy port.")
	WebNoHost      = New("web.no_host", "I found no site called %s. Check the spelling.")
	WebUnreachable = New("web.unreachable", "I couldn't load the page from %s (%s). Try again later.")
	WebProxyDown   = New("web.proxy_down", "I couldn't connect to the proxy. The bot's owner should check proxy in config.yaml.")
	WebCertificate = New("web.certificate", "%s has a security certificate that can't be trusted. Try another source.")
	WebSlow        = New("web.slow", "%s did not send the page within %d seconds. Try again later.")
	WebRedirects   = New("web.redirects", "That address redirects more than %d times; it may need a login. Try another link.")
	WebMissing     = New("web.missing", "%s has no such page (HTTP %d). Check the address.")
	WebDenied      = New("web.denied", "%s refused the request (HTTP %d); it may need a login or block bots. Try another source.")
	WebBusy        = New("web.busy", "%s is busy or down (HTTP %d). Try again later.")
	WebTooLarge    = New("web.too_large", "That page is over %d MB, more than I read. Try a smaller one.")
	WebTooComplex  = New("web.too_complex", "That page has too many elements, or nests them too deeply. Try a simpler version of it.")
	WebNotText     = New("web.not_text", "That address holds %s, which I can't read. Give a web page, feed, PDF, JSON or text.")
	WebEmpty       = New("web.empty", "That page has no text; it may need JavaScript or a login. Try another source.")
	WebBadFeed     = New("web.bad_feed", "That feed is damaged. Try again later, or use another feed.")
	WebNoPart      = New("web.no_part", "There is no part %d. Choose one from 1 to %d.")
)

// Reading a PDF.
var (
	PDFScanned   = New("pdf.scanned", "That PDF has no text I can read; it is probably a scan. Send the pages as photos, or run it through OCR first.")
	PDFEncrypted = New("pdf.encrypted", "That PDF is encrypted. Save a copy without the password and send that.")
	PDFDamaged   = New("pdf.damaged", "That file is damaged or is not a PDF. Download or export it again.")
	PDFTooLarge  = New("pdf.too_large", "That PDF is over %d MB. Send just the pages you need.")
	PDFTooHeavy  = New("pdf.too_heavy", "That PDF takes too much time or memory to read. Send just the pages you need.")
	PDFNoReader  = New("pdf.no_reader", "The PDF reader could not start (%s). The bot's owner should restart brolly.")
)

// Searching the web. Most take the provider's name first.
var (
	SearchNoQuery     = New("search.no_query", "Say what to search for.")
	SearchLongQuery   = New("search.long_query", "That search is over %d characters or %d words. Use a few keywords.")
	SearchBadKey      = New("search.bad_key", "%s rejected the API key. The bot's owner should check the search settings in config.yaml.")
	SearchQuota       = New("search.quota", "The %s quota is used up. Wait until it renews, or ask the bot's owner to raise it.")
	SearchRateLimited = New("search.rate_limited", "%s has had too many searches from this bot. Try again in a minute.")
	SearchJSONOff     = New("search.json_off", "This SearXNG server has its JSON format off. Its owner should add json to search.formats in settings.yml.")
	SearchNoEngines   = New("search.no_engines", "SearXNG found nothing, and some of its engines failed (%s). Try again later.")
	SearchDown        = New("search.down", "%s is unavailable (%s). Try again in a few minutes.")
	SearchTimedOut    = New("search.timed_out", "it did not answer in time")
	SearchRefused     = New("search.refused", "%s refused the search (%s). The bot's owner should check the search settings in config.yaml.")
	SearchUnreadable  = New("search.unreadable", "The reply from %s held no search results. The bot's owner should check the search address in config.yaml.")
)
