#ifndef NNL_CORE_VERSION_H
#define NNL_CORE_VERSION_H

#define NNL_VERSION "0.3.0"

#endif
