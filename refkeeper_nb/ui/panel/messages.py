"""The commands' messages as the panel gives them: in its language, and without advice for the command line."""

import re
from functools import cache

from refkeeper_nb.ui.labels import Labels

# A command's sentence, then the panel's English where that differs, then the Chinese. {_} is text that is left out,
# {n} a number, (s) a plural, and {tally} and {fields} are translated word by word.
_MESSAGES = (
    ("Saved {n} reference(s): {tally}.", "", "已保存 {n} 条引用：{tally}。"),
    ("Accepted {n} reference(s): {tally}.", "", "已采纳 {n} 条引用：{tally}。"),
    ("Stored {n} reference(s): {tally}.", "", "已存入 {n} 条引用：{tally}。"),
    ("Restored {n} reference(s): {tally}.", "", "已恢复 {n} 条引用：{tally}。"),
    ("Refreshed {n} reference(s): {tally}.", "", "已刷新 {n} 条引用：{tally}。"),
    ("Checked again {n} reference(s): {tally}.", "", "已重新核对 {n} 条引用：{tally}。"),
    ("{n} claim(s): {tally}.", "", "共 {n} 处论述：{tally}。"),
    ("Changed {fields} of {key}. Checked again: {tally}.", "", "已修改 {key} 的{fields}。重新核对的结果：{tally}。"),
    ("Changed {fields} of {key}.", "", "已修改 {key} 的{fields}。"),
    ("Exported {n} reference(s) to {file} and {other}.", "", "已将 {n} 条引用导出到 {file} 和 {other}。"),
    ("Exported {n} reference(s) to {file}.", "", "已将 {n} 条引用导出到 {file}。"),
    ("Nothing to export, so no file was written.", "", "没有可导出的引用，因此没有写入文件。"),
    ("Found no references.", "", "没有找到引用。"),
    ("Found no sentence that cites a confirmed work.", "", "没有找到引用已确认文献的句子。"),
    ("{n} work(s) for “{text}”", "", "与“{text}”相符的文献有 {n} 篇"),
    ("No work fits “{text}” closely.", "", "没有与“{text}”相符的文献。"),
    ("Already verified.", "", "已经核实过。"),
    ("There is nothing to look up.", "", "没有需要查询的内容。"),
    ("Read {file} as it is in the browser, saved or not.", "", "已读取浏览器中的 {file}，含未保存的修改。"),
    ("Interrupted after {n} of {total}.", "", "已中断：共 {total} 条，完成 {n} 条。"),
    ("No network: {_}", "", "没有网络：无法连接任何注册库。请检查网络连接、HTTPS_PROXY 和 SSL_CERT_FILE。"),
    (
        "{key} is the same work as {other}, which now stands for both.",
        "",
        "{key} 与 {other} 是同一篇文献，已并入后者。",
    ),
    ("The text as it was is in {files}.", "", "原文已备份到 {files}。"),
    ("RETRACTED, and in the export: {keys}.", "", "已撤稿，但仍在导出结果中：{keys}。"),
    ("Under an expression of concern, and in the export: {keys}.", "", "附有关注声明，但仍在导出结果中：{keys}。"),
    ("Exported although not confirmed: {keys}.", "", "未经确认，但已导出：{keys}。"),
    ("Used in {file}, but not in the export: {keys}.", "", "{file} 用到了，但不在导出结果中：{keys}。"),
    ("Right in the export, but still wrong in the text: {keys}.", "", "导出结果已更正，但原文仍有错误：{keys}。"),
    ("Confirmed only by your catalog: {keys}.", "", "仅依据你的目录确认：{keys}。"),
    ("Mentioned without a reference, so not checked: {names}.", "", "只提及而没有文献条目，因此未核对：{names}。"),
    ("Could not read {what}", "", "无法读取 {what}"),
    ("Left out {n} mention(s) of works that are not confirmed.", "", "有 {n} 处引用的文献未经确认，因此略过。"),
    (
        "This is advice. {_}",
        "",
        "仅供参考。“相关”只表示主题相同，不表示观点一致。误引很少时，约一半存疑是误判，请读原文。",
    ),
    ("Left out as quarantined ({_}): {keys}.", "Left out as quarantined: {keys}.", "已隔离，因此没有导出：{keys}。"),
    ("Left out as unverified ({_}): {keys}.", "Left out as unverified: {keys}.", "未核实，因此没有导出：{keys}。"),
    ("Preprints since published ({_}): {keys}.", "Preprints since published: {keys}.", "已正式发表的预印本：{keys}。"),
    (
        "{n} reference(s) could not be checked; {_}",
        "Could not be checked, so left alone: {n}.",
        "有 {n} 条引用无法核对，因此没有改动。",
    ),
    (
        "{key} is stored without its wrong {field}: {_}",
        "{key} is stored without its wrong {field}: you can type the right one below.",
        "{key} 已存入，但去掉了错误的 {field}。可在下方填写正确的值。",
    ),
    ("{text} is not a year: {_}", "", "{text} 不是年份。请填写四位数字，如 2015。"),
    ("{text} is not a valid {field}: give one like {example}", "", "{text} 不是有效的 {field}。格式如 {example}"),
    ("{text} names nobody: {_}", "", "{text} 不含人名。格式如 LeCun, Yann; Bengio, Yoshua"),
    (
        "That would leave nothing that names the work: {_}",
        "That would leave nothing that names the work: keep a title or an identifier, or choose Remove",
        "这样就无法确定是哪篇文献。请保留标题或标识符，或点“移除”。",
    ),
    (
        "{file} has been changed since it was exported and {_}",
        "{file} has been changed since it was exported, and was left untouched: name another folder or file",
        "{file} 在导出后被修改过，因此没有覆盖。请另填文件夹或文件名。",
    ),
    (
        "{file} was not written by refkeeper and {_}",
        "{file} was not written by refkeeper, and was left untouched: name another folder or file",
        "{file} 不是 refkeeper 生成的，因此没有覆盖。请另填文件夹或文件名。",
    ),
    (
        "{path} is outside the project {root}: {_}",
        "{path} is outside the project {root}: name a folder in it",
        "{path} 不在项目 {root} 之内。请填写项目内的文件夹。",
    ),
    ("A cell has changed since it was read, {_}", "", "单元格在读取后又有改动，因此没有修改任何单元格。请重试。"),
    ("A cell is read-only, {_}", "", "有单元格是只读的，因此没有修改任何单元格。"),
)
_WORD = re.compile(
    r"(?:(\d[\d,]*) )?(with corrections|only in part|by a catalog|[A-Za-z_]+)|, |; | \(|\)",
)
_PUNCTUATION = {", ": "，", "; ": "；", " (": "（", ")": "）"}
_ASIDES = {
    "with corrections": "有更正",
    "only in part": "仅部分确认",
    "by a catalog": "依据目录",
    "catalog": "依据目录",
}
_PLACE = re.compile(r"(?<=\w )(cell|line|page|paragraph) (\d+)")
_OPTION = r"(?:`[a-z]|(?<![\w-])--[a-z])"
_ALTERNATIVE = re.compile(rf", or [^,:]*{_OPTION}[^:]*$")


def reworded(message: str, say: Labels) -> str:
    """A message that is not listed stays in English. It keeps its class, such as `Alert`."""
    for template, english, chinese in _MESSAGES:
        if found := _pattern(template).fullmatch(message):
            values = found.groupdict()
            if say.language == "zh":
                values |= {name: _in_words(values[name], say) for name in values.keys() & {"tally", "fields"}}
                text = chinese.format(**values)
                return type(message)(_PLACE.sub(lambda at: say(f"{at[1].title()} {{number}}", number=at[2]), text))
            return type(message)(english.format(**values)) if english else message
    return type(message)(_ALTERNATIVE.sub("", message))


@cache
def _pattern(template: str) -> re.Pattern[str]:
    def group(found: re.Match[str]) -> str:
        return {"_": ".+?", "n": r"(?P<n>[\d,]+)"}.get(found[1], f"(?P<{found[1]}>.+?)")

    return re.compile(re.sub(r"\\\{(\w+)\\\}", group, re.escape(template).replace(r"\(s\)", "s?")))


def _in_words(text: str, say: Labels) -> str:
    def translated(found: re.Match[str]) -> str:
        if not (word := found[2]):
            return _PUNCTUATION[found[0]]
        return " ".join(filter(None, (_ASIDES.get(word) or say(word.lower()), found[1])))

    return _WORD.sub(translated, text)
