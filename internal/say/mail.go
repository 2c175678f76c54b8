package say

// Mail.
var (
	MailNone         = New("mail.none", "There is no mailbox for this chat. The owner can add one under mail in config.yaml.")
	MailUnknown      = New("mail.unknown", "There is no mailbox %q. The choices are: %s.")
	MailUnreachable  = New("mail.unreachable", "cannot reach the mail server %s (%v); check the network, and imap and smtp in config.yaml")
	MailNoTLS        = New("mail.no_tls", "%s did not start TLS (%s), so the password was not sent; use port 993 for imap and 465 for smtp")
	MailBadDate      = New("mail.bad_date", "%q needs a date such as 2027-01-06")
	MailNoFolder     = New("mail.no_folder", "there is no folder %q; there are: %s")
	MailGone         = New("mail.gone", "there is no such mail now; search again for its id")
	MailNoAttachment = New("mail.no_attachment", "the mail has no attachment of that number; it has %d")
	MailBadAddress   = New("mail.bad_address", "%q is not a list of at most %d mail addresses on one line")
	MailNotSent      = New("mail.not_sent", "the mail was sent to nobody, since the server refused it: %v")
	MailMaybeSent    = New("mail.maybe_sent", "the connection broke as the mail went out (%v), so it may have been sent; check before you send it again")
	MailSent         = New("mail.sent", "✓ Sent to %s: %s")
	MailNoCopy       = New("mail.no_copy", "⚠ Its copy in Sent, or the mark on the mail that it answers, is missing: %v")
	MailNews         = New("mail.news", "📧 New mail for %s:")

	MailFrom       = New("mail.from", "From: %s")
	MailTo         = New("mail.to", "To: %s")
	MailCc         = New("mail.cc", "Cc: %s")
	MailSubject    = New("mail.subject", "Subject: %s")
	MailAttachment = New("mail.attachment", "Attachment: %s, %d bytes (%s)")
)
