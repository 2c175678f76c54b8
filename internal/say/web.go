package say

// Fetching a page or a feed.
var (
	WebBadURL      = Phrase{"That is not a web address. Give a full one, such as https://example.com/page.", "这不是有效的网址。请写完整的网址，比如 https://example.com/page。"}
	WebLongURL     = Phrase{"That address is over %d bytes. Use a shorter link.", "网址超过了 %d 字节，请换一个短一些的链接。"}
	WebCredentials = Phrase{"I don't open addresses that contain a user name or password. Use a link without them.", "我不会打开带用户名或密码的网址，请换一个不带这些信息的链接。"}
	WebPrivate     = Phrase{"%s is not a public address. The bot's owner can allow it under web.allow_hosts in config.yaml.", "%s 不是公网地址。如需访问，请机器人的主人把它加到 config.yaml 的 web.allow_hosts 里。"}
	WebFakeIP      = Phrase{"%s leads to a VPN's stand-in address, which I can't check. The bot's owner should set proxy in config.yaml to that VPN's proxy port.", "%s 被解析成了代理软件的虚拟地址（fake-IP），无法检查。请机器人的主人把 config.yaml 里的 proxy 设为该软件的代理端口。"}
	WebNoHost      = Phrase{"I found no site called %s. Check the spelling.", "找不到 %s 这个网站，请检查拼写。"}
	WebUnreachable = Phrase{"I couldn't load the page from %s (%s). Try again later.", "没能从 %s 加载网页（%s），请稍后再试。"}
	WebProxyDown   = Phrase{"I couldn't connect to the proxy. The bot's owner should check proxy in config.yaml.", "连不上代理。请机器人的主人检查 config.yaml 里的 proxy。"}
	WebCertificate = Phrase{"%s has a security certificate that can't be trusted. Try another source.", "%s 的安全证书不可信，请换一个来源。"}
	WebSlow        = Phrase{"%s did not send the page within %d seconds. Try again later.", "%s 在 %d 秒内没有传完网页，请稍后再试。"}
	WebRedirects   = Phrase{"That address redirects more than %d times; it may need a login. Try another link.", "这个网址跳转了 %d 次以上，可能需要登录。请换一个链接。"}
	WebMissing     = Phrase{"%s has no such page (HTTP %d). Check the address.", "%s 上没有这个网页（HTTP %d），请检查网址。"}
	WebDenied      = Phrase{"%s refused the request (HTTP %d); it may need a login or block bots. Try another source.", "%s 拒绝了请求（HTTP %d），可能需要登录或不允许机器人访问。请换一个来源。"}
	WebBusy        = Phrase{"%s is busy or down (HTTP %d). Try again later.", "%s 繁忙或出了故障（HTTP %d），请稍后再试。"}
	WebTooLarge    = Phrase{"That page is over %d MB, more than I read. Try a smaller one.", "这个网页超过了 %d MB，读不了。请换一个小一些的。"}
	WebTooComplex  = Phrase{"That page has too many elements, or nests them too deeply. Try a simpler version of it.", "这个网页的元素太多或嵌套太深，请换一个简单些的版本。"}
	WebNotText     = Phrase{"That address holds %s, which I can't read. Give a web page, feed, PDF, JSON or text.", "这个网址的内容是 %s，读不了。请给我网页、订阅源、PDF、JSON 或文本。"}
	WebEmpty       = Phrase{"That page has no text; it may need JavaScript or a login. Try another source.", "这个网页没有文字，可能需要 JavaScript 或登录。请换一个来源。"}
	WebBadFeed     = Phrase{"That feed is damaged. Try again later, or use another feed.", "这个订阅源已损坏。请稍后再试，或换一个订阅源。"}
	WebNoPart      = Phrase{"There is no part %d. Choose one from 1 to %d.", "没有第 %d 部分，请在 1 到 %d 之间选择。"}
)

// Reading a PDF.
var (
	PDFScanned   = Phrase{"That PDF has no text I can read; it is probably a scan. Send the pages as photos, or run it through OCR first.", "这个 PDF 里没有可读取的文字，多半是扫描件。请把页面作为图片发来，或先做文字识别（OCR）。"}
	PDFEncrypted = Phrase{"That PDF is encrypted. Save a copy without the password and send that.", "这个 PDF 已加密。请另存一份不带密码的再发来。"}
	PDFDamaged   = Phrase{"That file is damaged or is not a PDF. Download or export it again.", "这个文件已损坏或不是 PDF，请重新下载或导出。"}
	PDFTooLarge  = Phrase{"That PDF is over %d MB. Send just the pages you need.", "这个 PDF 超过了 %d MB，请只发需要的那几页。"}
	PDFTooHeavy  = Phrase{"That PDF takes too much time or memory to read. Send just the pages you need.", "读取这个 PDF 太耗时间或内存，请只发需要的那几页。"}
	PDFNoReader  = Phrase{"The PDF reader could not start (%s). The bot's owner should restart brolly.", "PDF 读取程序无法启动（%s）。请机器人的主人重启 brolly。"}
)

// Searching the web. Most take the provider's name first.
var (
	SearchNoQuery     = Phrase{"Say what to search for.", "请告诉我要搜索什么。"}
	SearchLongQuery   = Phrase{"That search is over %d characters or %d words. Use a few keywords.", "搜索内容超过了 %d 个字符或 %d 个词，请只写几个关键词。"}
	SearchBadKey      = Phrase{"%s rejected the API key. The bot's owner should check the search settings in config.yaml.", "%s 不接受这个 API 密钥。请机器人的主人检查 config.yaml 里的搜索设置。"}
	SearchQuota       = Phrase{"The %s quota is used up. Wait until it renews, or ask the bot's owner to raise it.", "%s 的额度用完了。请等额度恢复，或请机器人的主人提高额度。"}
	SearchRateLimited = Phrase{"%s has had too many searches from this bot. Try again in a minute.", "向 %s 发出的搜索太频繁了，请过一分钟再试。"}
	SearchJSONOff     = Phrase{"This SearXNG server has its JSON format off. Its owner should add json to search.formats in settings.yml.", "这台 SearXNG 服务器没有开启 JSON 格式。请它的管理员在 settings.yml 的 search.formats 里加上 json。"}
	SearchNoEngines   = Phrase{"SearXNG found nothing, and some of its engines failed (%s). Try again later.", "SearXNG 没有搜到结果，而且部分搜索引擎出错了（%s）。请稍后再试。"}
	SearchDown        = Phrase{"%s is unavailable (%s). Try again in a few minutes.", "%s 暂时不可用（%s），请过几分钟再试。"}
	SearchTimedOut    = Phrase{"it did not answer in time", "响应超时"}
	SearchRefused     = Phrase{"%s refused the search (%s). The bot's owner should check the search settings in config.yaml.", "%s 拒绝了这次搜索（%s）。请机器人的主人检查 config.yaml 里的搜索设置。"}
	SearchUnreadable  = Phrase{"The reply from %s held no search results. The bot's owner should check the search address in config.yaml.", "%s 返回的不是搜索结果。请机器人的主人检查 config.yaml 里的搜索地址。"}
)
