/* The page, before and after the place for its data. page/bundle.cmake makes these from page/ and vendor/. */
#ifndef PROFMERGE_REPORT_HTML_PAGE_H
#define PROFMERGE_REPORT_HTML_PAGE_H

extern const unsigned char html_page_start[];
extern const unsigned char html_page_end[];

#endif
