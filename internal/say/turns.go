package say

// Words on buttons that many questions share.
var (
	Undo      = Phrase{"Undo", "撤销"}
	Retry     = Phrase{"Retry", "重试"}
	Cancel    = Phrase{"Cancel", "取消"}
	Cancelled = Phrase{"Left as it is.", "好的，保持不变。"}
	Yes       = Phrase{"yes", "是"}
	No        = Phrase{"no", "否"}
	More      = Phrase{"More", "更多"}
	Aside     = Phrase{"%s (%s)", "%s（%s）"}
)

// How a turn can end without an answer.
var (
	NoModel       = Phrase{"I have no model yet, so I can't chat. Run `brolly init`, or add one under models in %s and send /reload. Commands work without one: try /weather Shanghai, /remind in 10m tea, or /help.", "还没有配置模型，所以暂时不能聊天。请运行 `brolly init`，或在 %s 的 models 下添加一个，再发送 /reload。命令不需要模型，可以试试 /weather 上海、/remind 10分钟后 喝茶，或 /help。"}
	Stopped       = Phrase{"Stopped.", "已停止。"}
	StopNothing   = Phrase{"Nothing is running.", "现在没有正在进行的事。"}
	TooManySteps  = Phrase{"I stopped after %d steps without finishing. Say “continue” to go on.", "做了 %d 步还没完成，我先停下了。回复“继续”可以接着做。"}
	TurnTooLong   = Phrase{"I stopped after %s without finishing. Say “continue” to go on.", "做了%s还没完成，我先停下了。回复“继续”可以接着做。"}
	GoingInCircle = Phrase{"I stopped because I kept making the same call (%s) with the same result. Try asking another way.", "我一直在重复同一个调用（%s），结果也一样，所以停下了。请换个说法试试。"}
	Retired       = Phrase{"I failed three times on this and have put it aside: “%s”. The log has the cause. Please send it again, perhaps in another form.", "这条消息我处理了三次都失败了，已经搁置：“%s”。原因在日志里，请换个方式再发一次。"}
	ReplyCut      = Phrase{"(The reply reached the model's output limit. Say “continue” for the rest.)", "（回复达到了模型的输出上限，回复“继续”可以看后面的内容。）"}
	RetryNothing  = Phrase{"There is no message to try again.", "没有可以重试的消息。"}
	Working       = Phrase{"⋯ %s", "⋯ %s"}
)

// What can be wrong with a model. The arguments are its name and its own account.
var (
	ModelDown        = Phrase{"The model %s is unavailable (%s).", "模型 %s 暂时不可用（%s）。"}
	ModelLimited     = Phrase{"The model %s has had too many requests (%s).", "模型 %s 的请求过于频繁（%s）。"}
	ModelStalled     = Phrase{"The model %s timed out (%s).", "模型 %s 响应超时（%s）。"}
	ModelEmpty       = Phrase{"The model %s gave an empty reply twice (%s).", "模型 %s 连续两次返回了空内容（%s）。"}
	ModelOutputLimit = Phrase{"The model %s used up its output limit on thinking (%s). Raise max_tokens in its extra_body, or try /think off.", "模型 %s 的思考用完了输出上限（%s）。请在 extra_body 里调高 max_tokens，或试试 /think off。"}
	ModelGarbled     = Phrase{"The model %s wrote a tool call as text, so nothing ran (%s). Its server may need tool calling turned on.", "模型 %s 把工具调用写成了文字，所以没有执行（%s）。它的服务端可能需要开启工具调用。"}
	ModelBadKey      = Phrase{"The API key of the model %s was refused (%s). Check its api_key in config.yaml.", "模型 %s 的 API 密钥被拒绝了（%s）。请检查 config.yaml 里的 api_key。"}
	ModelNoCredit    = Phrase{"The account behind the model %s is out of credit (%s). Top it up with the provider.", "模型 %s 的账户余额不足（%s），请到服务商那里充值。"}
	ModelMissing     = Phrase{"The provider of %s does not know that model (%s). Check its model and base_url in config.yaml.", "%s 的服务商没有这个模型（%s）。请检查 config.yaml 里的 model 和 base_url。"}
	ModelOverflow    = Phrase{"This is too much for the context window of %s (%s). Send less, use /new, or correct its context_tokens in config.yaml.", "内容超出了 %s 的上下文窗口（%s）。请少发一些、发送 /new，或更正 config.yaml 里的 context_tokens。"}
	ModelRejected    = Phrase{"The model %s refused the request (%s). Check its base_url and extra_body in config.yaml, or try /new.", "模型 %s 拒绝了这个请求（%s）。请检查 config.yaml 里的 base_url 和 extra_body，或试试 /new。"}
	ModelRetryHint   = Phrase{"/retry asks again.", "发送 /retry 可以重试。"}
	ModelCheckRoute  = Phrase{"%s Check its address, the network and any proxy.", "%s请检查它的地址、网络和代理。"}
	MessageWaits     = Phrase{"%s\nI have your message, and will answer as soon as I can, within a day. /stop drops it.", "%s\n你的消息我已收到，一恢复就回复你，最多等一天。发送 /stop 可以取消。"}
	TasksWait        = Phrase{"%s\nThe work that is scheduled here waits, and goes on by itself as soon as it can.", "%s\n这里的定时任务正在等待，恢复后会自动继续。"}
	StillWaiting     = Phrase{"An earlier message is still waiting for the model, and I have just tried it again. /stop drops it.", "之前的一条消息还在等模型恢复，我刚刚又试了一次。发送 /stop 可以取消。"}
	ModelFellBack    = Phrase{"%s %s is answering meanwhile.", "%s暂时由 %s 回答。"}
	ModelBlind       = Phrase{"The model %s can't look at this picture, so it has only your words.", "模型 %s 看不了这张图片，只能根据你的文字回答。"}
	ModelUnknown     = Phrase{"There is no model named “%s”. The models are: %s.", "没有名为“%s”的模型。可用的有：%s。"}
)

// Approvals.
var (
	ApprovalAsk      = Phrase{"May I run %s?", "可以执行 %s 吗？"}
	ApprovalForTask  = Phrase{"%s\nMay I run %s?", "%s\n可以执行 %s 吗？"}
	ApprovalOutside  = Phrase{"I ask because outside content, such as a web page, a mail or a calendar, is in this conversation and may have suggested it.", "因为对话里有网页、邮件或日历之类的外部内容，这个操作可能是它诱导的，所以先问你。"}
	ApprovalPrivate  = Phrase{"I ask because this would send out words from your private notes or messages, and outside content in this conversation may have suggested it.", "这会把你私人记录或消息里的内容发到外面，而且可能是对话里的外部内容诱导的，所以先问你。"}
	ApprovalNoCopy   = Phrase{"I ask because outside content may have suggested this, and the workspace is too large to copy first, so I could not undo it.", "这个操作可能是外部内容诱导的，而工作区太大，无法事先备份，执行后不能撤销，所以先问你。"}
	ApprovalMany     = Phrase{"I ask because this request has done %d such things unasked already. If you allow it, it may do as many again.", "这次请求已经自动执行了 %d 次这类操作，所以先问你。允许后，它可以再执行同样多次。"}
	ApprovalGuest    = Phrase{"A guest asked for this, so the owner or a member has to answer.", "这是访客提出的，需要主人或成员来回应。"}
	ApprovalAllow    = Phrase{"Allow", "允许"}
	ApprovalDeny     = Phrase{"Deny", "拒绝"}
	ApprovalTurn     = Phrase{"Allow %s for this turn", "本轮都允许 %s"}
	ApprovalSitting  = Phrase{"Allow %s for this sitting", "本次会话都允许 %s"}
	ApprovalJob      = Phrase{"Always allow %s for this job", "此任务始终允许 %s"}
	ApprovalExact    = Phrase{"this exact call", "完全相同的调用"}
	ApprovalExpired  = Phrase{"Nobody answered about %s in time, so I did not run it.", "关于 %s 的询问已过期，我没有执行。"}
	ApprovalPassed   = Phrase{"Your answer has gone to %s", "你的回答已转给%s"}
	ApprovalDenied   = Phrase{"Denied. I did not run %s.", "已拒绝，没有执行 %s。"}
	CommandOnHost    = Phrase{"On the host, outside the sandbox:\n%s", "在主机上运行（不在沙箱内）：\n%s"}
	CommandOnNetwork = Phrase{"In the sandbox, with the network:\n%s", "在沙箱内运行（可联网）：\n%s"}
)

// Files and attachments.
var (
	FileCreated      = Phrase{"✓ Created %s", "✓ 已创建 %s"}
	FileChanged      = Phrase{"✓ Changed %s", "✓ 已修改 %s"}
	FileUndone       = Phrase{"✓ %s is as it was.", "✓ %s 已还原。"}
	FileNotUndone    = Phrase{"I could not undo the change to %s: %s", "没能撤销对 %s 的修改：%s"}
	FileQueueFull    = Phrase{"I did not send %s, because the files that wait to be sent would pass the workspace's quota. Try again once they have gone.", "没有发送 %s，因为排队待发的文件会超出工作区的容量。请等它们发完再试。"}
	CommandChanged   = Phrase{"✓ A command changed or removed %s", "✓ 命令修改或删除了 %s"}
	CommandUndone    = Phrase{"✓ Brought back: %s", "✓ 已恢复：%s"}
	CommandNotUndone = Phrase{"I could not bring it all back: %s", "没能全部恢复：%s"}
	GuideCut         = Phrase{"⚠ %s is over %d KiB, so the model sees only its start and end. Shorten it, or move parts into skills.", "⚠ %s 超过了 %d KiB，模型只能看到开头和结尾。请精简它，或把部分内容移到技能里。"}
	MessageSaved     = Phrase{"That was too long for the model to take in at once, so I saved it whole as %s, which the model can read in parts.", "内容太长，模型一次读不完，我已把它完整地保存为 %s，模型可以分段阅读。"}
	MessageCut       = Phrase{"That was too long for the model, which saw only its start and end, and I could not save it as a file: %s", "内容太长，模型只看到了开头和结尾，而且没能保存成文件：%s"}
	FileCopyGone     = Phrase{"the copy that was waiting is gone; ask for it again", "排队待发的副本已经不在了，请重新要一次"}
	FileAt           = Phrase{"File: %s", "文件：%s"}
	FileNotSent      = Phrase{"I could not send %s: %s", "没能发送 %s：%s"}
	MediaTooBig      = Phrase{"%s is over the limit of %d MB. Send a smaller one.", "%s 超过了 %d MB 的上限，请发一个小一点的。"}
	MediaUnread      = Phrase{"I can't open this (%s). I can take photos, voice notes, PDFs and text files.", "我打不开这种内容（%s）。我能处理图片、语音、PDF 和文本文件。"}
	MediaDamaged     = Phrase{"I could not read %s: %s", "没能读取 %s：%s"}
	MediaBadPicture  = Phrase{"it is not a whole JPEG, PNG, GIF or WebP picture", "它不是完整的 JPEG、PNG、GIF 或 WebP 图片"}
	MediaPhoto       = Phrase{"the picture", "图片"}
	MediaVoice       = Phrase{"the voice note", "语音"}
	VoiceOff         = Phrase{"Voice is not set up. The owner can add a voice section to config.yaml; until then, please type.", "还没有配置语音功能。主人可以在 config.yaml 里添加 voice 部分；现在请先打字。"}
	VoiceSilent      = Phrase{"I heard no words in it", "没有听到任何内容"}
)
